"""Fitting and measuring the estimate of strength."""
