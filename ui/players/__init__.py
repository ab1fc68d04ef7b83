"""The players' window. It is handed a view, and never a campaign."""
