"""A rating list kept month after month: stored facts, and the lists derived from them."""
