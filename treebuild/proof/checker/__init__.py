"""The checker of proofs of the total: all that a sceptic must read. See docs/proofs.md."""
