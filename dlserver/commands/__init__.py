"""A module for each command: its docstring is its help, and it has `add_arguments` and `run`."""

DONE = 0
FAILED = 1
"""Something was refused, or went wrong. A wrong call exits with 2."""
