"""The checker of proofs: all that a sceptic must read. docs/proofs.md gives its rules.

It is a second copy on purpose, and imports nothing of the search. In the order of reading:
`replies` and `table` make the game into numbers, `floors`, `keys`, `positions` and `endgames` are
the rules, `rating` applies them to all guesses at once, and `claims` holds each claim against them.
"""
