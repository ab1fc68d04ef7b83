"""The GM's controls for the players' window."""
