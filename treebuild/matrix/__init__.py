"""A game as a matrix of reply numbers."""
