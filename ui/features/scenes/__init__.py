"""The list of scenes, and their grids."""
