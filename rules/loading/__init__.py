"""Reading and checking a system file."""
