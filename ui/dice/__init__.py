"""The dice tray, and the prompt for real dice."""
