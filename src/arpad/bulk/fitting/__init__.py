"""Ratings fitted to all games at once: one for each player, or a curve over time."""
