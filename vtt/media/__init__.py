"""Pictures and their tiles."""
