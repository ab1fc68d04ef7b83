"""What the table hears, and the Sound page."""
