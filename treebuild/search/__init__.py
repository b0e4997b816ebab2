"""The search. It sees numbers only, knows no game and does no I/O."""
