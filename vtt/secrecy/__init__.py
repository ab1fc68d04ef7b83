"""What the players may be told, and in which words."""
