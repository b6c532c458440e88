"""Readers that turn files into the model. They know no rating rules."""
