"""Rules, replies, legal guesses and word lists, on the standard library alone."""
