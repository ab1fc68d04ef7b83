"""The encounter lab. Only `lineup` reads a campaign, and nothing here writes to one."""
