"""Rests, coins and gear, and the experience of a fight."""
