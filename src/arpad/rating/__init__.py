"""Whole reports as one rating period: which events, which players, which games."""
