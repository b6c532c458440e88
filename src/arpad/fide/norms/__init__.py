"""Title norms (Handbook B.01, from 1 January 2024)."""
