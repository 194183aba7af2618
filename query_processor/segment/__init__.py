"""A segment: some documents of one class and one language, indexed in one immutable file.

Each module here writes and reads one group of its parts. `builder` and `reader` put them together.
"""
