"""The character sheet, generated from the game's data."""
