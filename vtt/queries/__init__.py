"""Questions about a campaign. Nothing here writes."""
