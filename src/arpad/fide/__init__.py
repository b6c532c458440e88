"""FIDE's Rating Regulations (Handbook B.02) as pure functions over integers."""
