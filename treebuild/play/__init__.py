"""Walking a tree, hosting and reviewing. Nothing here loads the search."""
