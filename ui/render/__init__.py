"""Painting what `vtt.drawables` describes. It never sees a campaign."""
