"""Putting facts into the book: the opening list, reports, and changes of rules."""
