"""The map's tools."""
