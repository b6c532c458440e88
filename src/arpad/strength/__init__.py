"""Playing strength from the moves, and the sites that games come from."""
