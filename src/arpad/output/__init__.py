"""Results as text, tables and files. Nothing here computes a figure."""
