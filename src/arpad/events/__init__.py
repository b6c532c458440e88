"""From files to events: which games belong together, and what kind of event they make."""
