"""Sharing the game with the players' phones and with screens, over the local network."""
