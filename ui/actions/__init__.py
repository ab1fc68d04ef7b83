"""Choosing and resolving an action on the map."""
