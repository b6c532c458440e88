"""What follows from the facts: each month's standings, their publication and their working."""
