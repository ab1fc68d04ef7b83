"""The campaign file. No other package speaks SQL."""
