"""What the mouse does on the GM's map."""
