"""Quicker writing of Python's values to SQLite."""

import sqlite3


def register() -> None:
    """These change nothing, and spare sqlite3 a slow search for an adapter at every such value."""
    sqlite3.register_adapter(bool, int)
    sqlite3.register_adapter(type(None), {None: None}.get)
