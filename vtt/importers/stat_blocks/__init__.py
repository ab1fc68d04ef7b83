"""Stat blocks, as JSON or as text, read by the `[imports]` of the campaign's game.

Nothing here knows any game's words or layouts.
"""
