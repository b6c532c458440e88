"""Glicko, Glicko-2 and Lichess's form of it, as plain functions that the fast path compiles."""
