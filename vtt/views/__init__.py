"""Building what is drawn, for the GM, the players and print."""
