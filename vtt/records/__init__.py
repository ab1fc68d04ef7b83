"""What a campaign holds. Records are immutable; an operation puts new ones in their place."""
