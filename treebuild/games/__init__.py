"""Rules, replies, legal guesses and word lists, on the standard library alone."""

# Importing a family enters it in `rules.FAMILIES`, where any `Rules` finds it by name.
from treebuild.games import attributes, jotto, pegs, table, wordle  # noqa: F401
