"""Notes, pins and roll tables."""
