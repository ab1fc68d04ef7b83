"""Weather and mood: the panel, its commands, and the tool that marks what is indoors."""
