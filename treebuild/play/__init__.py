"""Walking a tree, hosting and reviewing. Nothing here imports numba."""
