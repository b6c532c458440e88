"""How facts get in: the opening list, reports, and changes of rules."""
