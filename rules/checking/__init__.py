"""Finds the mistakes in a system file, each with its line and its cause."""
