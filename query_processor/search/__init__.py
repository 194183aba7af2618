"""Answering sub-queries from segments.

An `Index` gives a `Snapshot` for each manifest. A snapshot is a few `View`s, each of a `Shelf`: many segments of one
language that are searched as one. Shelves outlive snapshots, so a write costs a node only what it changed.
"""
