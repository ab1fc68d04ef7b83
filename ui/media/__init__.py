"""The multimedia module of Qt, and what lets it read stored files."""
