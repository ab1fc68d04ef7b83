"""The values that windows draw. None links back to a campaign."""
