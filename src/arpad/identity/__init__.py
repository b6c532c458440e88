"""When two names are one person, which names are merely alike, and searching by name."""
