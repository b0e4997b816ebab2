"""Writes proofs. Unlike the rest of this package it uses the search, and nothing trusts it."""
