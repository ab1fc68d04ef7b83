"""The shipped games, one to a folder, and the toolkit of their Python rules."""
