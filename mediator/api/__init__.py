"""The HTTP API, and the limits on callers over HTTP."""
