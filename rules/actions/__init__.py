"""Actions: generators that ask for what they need, and the drivers that answer them."""
