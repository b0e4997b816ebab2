"""Word lists as people have them: bytes to text, text to entries, entries to words."""
