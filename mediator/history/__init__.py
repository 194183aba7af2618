"""The change log, and what stands on it: UNDO, PREVIEW and tombstones."""
