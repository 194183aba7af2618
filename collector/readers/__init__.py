"""Readers: one for each format, each turning a file into pages and blocks."""
