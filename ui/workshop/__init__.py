"""Making a game, and trying it: the system editor and the encounter lab."""
