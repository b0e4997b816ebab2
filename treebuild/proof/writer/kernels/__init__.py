"""The compiled part of the writer. It is linked to the search only when a proof is written."""
