"""Distance, lines, reach, areas and tactics on a snapshot of a scene. It knows no campaign."""
