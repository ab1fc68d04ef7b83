"""Heroes whose players keep their sheets on paper."""
