"""The character sheet and the party table."""
