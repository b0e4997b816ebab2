"""Real games: following a tree, hosting, and duels. The search is loaded only when needed."""
