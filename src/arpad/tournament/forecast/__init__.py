"""How a round robin or a match may end."""
