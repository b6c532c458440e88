"""A read-only, indexed copy of the book, from which the web pages are served."""
