"""An open campaign: its records, seen through its game."""
