"""Readers of outside files. They touch no campaign, so they can run on any thread."""
