"""The monthly lists: computing them from the stored facts, publishing and reading them."""
