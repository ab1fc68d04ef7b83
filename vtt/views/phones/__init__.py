"""Builds the parts of the phones' page from what the players may know."""
