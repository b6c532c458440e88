"""Rating systems run over millions of games, and scored by how well they predict."""
