"""The bar that greets the GM when a campaign opens."""
