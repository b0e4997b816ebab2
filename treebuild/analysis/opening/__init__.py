"""The best fixed opening: `shortlist` finds likely ones, and `search` proves the best."""
