"""How a fighter that nobody steers weighs all that it could do, in any game."""
