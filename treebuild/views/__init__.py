"""A tree as a networkx graph, with reports, pictures and the explorer."""
