"""The action card and the melee exchange."""
