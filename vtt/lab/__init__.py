"""The encounter lab, which plays one fight many times. It knows no campaign."""
