"""ABDE, by David Allan Finch with Pete Nash."""
