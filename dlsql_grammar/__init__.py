"""DLSQL as text and as a tree: the grammar, the parser, the printer and the search-box syntax."""
