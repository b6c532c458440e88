"""What the book is told, as its file holds it: players, reports, settings and the log."""
