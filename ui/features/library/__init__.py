"""The library of heroes and monsters."""
