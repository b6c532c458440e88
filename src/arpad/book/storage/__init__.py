"""The book's SQLite file, and the facts in it: players, reports, set figures and the log."""
