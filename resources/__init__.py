"""The theme, the icon and the demo. Data only."""
