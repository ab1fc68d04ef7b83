"""The user's folders, and writing files safely."""
