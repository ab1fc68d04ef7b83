"""Rosters: spreadsheets and JSON lists of characters.

`opening` finds a file's tables, `guessing` says how each might be read, and `reading` reads them.
"""
