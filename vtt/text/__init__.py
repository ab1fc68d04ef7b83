"""Names, durations and the markup of notes and tables."""
