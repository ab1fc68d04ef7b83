"""The tabletop, with no Qt: scenes, tokens, operations, history, the players' view. Internal."""
