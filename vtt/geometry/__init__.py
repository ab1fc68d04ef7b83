"""Grids and rasters."""
