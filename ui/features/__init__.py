"""The window's features, one to a folder. None imports another."""
