"""Helping someone to write a system file: changing its text, and telling what can stand where."""
