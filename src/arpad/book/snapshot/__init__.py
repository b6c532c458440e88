"""The book for many readers: a private copy, indexed so that a page costs what it shows."""
