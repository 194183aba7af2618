"""The store, and the container format of the files in it."""
