"""The tree, its file, its text formats and its check. Nothing here loads the search."""
