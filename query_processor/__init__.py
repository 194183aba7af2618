"""The index: text analysis, the segment format, and the search that a node runs."""
