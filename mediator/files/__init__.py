"""A document's several files, and their versions."""
