"""Checks trees, mixtures and their bounds, and writes the proofs of those bounds.

`verify` and `mixture` replay a strategy by the plain rules. `certificate` and `exhaustive` check a
few secrets that force a depth. `format` is a proof's file, `checker` its check, and `writer` the
only part that uses the search.
"""
