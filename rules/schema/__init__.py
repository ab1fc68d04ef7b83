"""What a system file can say."""
