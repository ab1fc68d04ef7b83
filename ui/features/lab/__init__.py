"""The encounter lab's page."""
