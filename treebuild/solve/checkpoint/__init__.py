"""Saves what a build knows, and goes on from it. docs/tree-file.md describes the format."""
