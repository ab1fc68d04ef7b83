"""Small parts that every pane uses. They know nothing of campaigns."""
