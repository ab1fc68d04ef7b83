"""What the phones are sent. No type here has a field for a secret."""
