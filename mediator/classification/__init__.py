"""The library's classifier: training it, keeping it up to date, and asking it."""
