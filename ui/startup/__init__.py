"""Starting the application, and reporting its errors."""
