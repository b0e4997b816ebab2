"""Best play: `search` finds trees, `guessers` mixes them, and `payoffs` hides from them."""
