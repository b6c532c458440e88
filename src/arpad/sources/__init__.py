"""Everything that uses the network, and the cache."""
