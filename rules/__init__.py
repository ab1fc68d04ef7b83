"""The games: dice, sheets, actions and turn order. No Qt, SQL or map. Internal."""
