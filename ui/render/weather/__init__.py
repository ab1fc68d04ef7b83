"""Draws weather and flickering light over a backdrop, and only on ground that is seen."""
