"""What a feature is given to install itself with, and the parts of the window that it fills."""
