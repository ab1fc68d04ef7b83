"""Opening a campaign, and presenting it to the players."""
