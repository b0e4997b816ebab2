"""Optimal strategies for Jotto, Wordle and Mastermind, with proofs."""

__version__ = "0.1.0"
