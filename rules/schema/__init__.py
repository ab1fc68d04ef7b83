"""What a system file can say: a class for each of its tables, and a field for each key."""
