"""Finds the walls in a picture that look like a sample. It knows no campaign."""
