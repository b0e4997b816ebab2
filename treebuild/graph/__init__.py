"""The networkx view of a tree, its pictures and its explorer."""
