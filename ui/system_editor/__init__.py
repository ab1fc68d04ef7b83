"""The editor of a GM's own game."""
