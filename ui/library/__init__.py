"""The campaign's heroes and monsters."""
