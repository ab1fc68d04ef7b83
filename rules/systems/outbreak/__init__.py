"""Outbreak: d100 zombie survival, three actions a turn."""
