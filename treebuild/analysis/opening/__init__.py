"""The best fixed opening: `shortlist` finds likely ones, `plain` and `search` total them."""
