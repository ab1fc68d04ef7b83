"""Characters as the rules see them: stored values, and all that follows from them."""
