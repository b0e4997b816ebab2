"""Joins games, matrix, search and tree: time, threads, checkpoints and clusters."""
