"""dlserver, a parallel digital library server."""
