"""How likely it is that the GM means an action, when none has been picked."""

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.schema.formulas import holds


def fitness_of(attempt: Attempt) -> int:
    """Return a rank of how likely an attempt is meant, or -1 if it does not suit the target.

    Being made for the target counts most, then being possible, then having the items.
    """
    try:
        if not holds(attempt.spec.suits, attempt.scope):
            return -1
        rank = 0
        if attempt.spec.suits is not None:
            rank += 4
        if not attempt.unmet():
            rank += 2
        if not attempt.params_without_item():
            rank += 1
        return rank
    except Refusal:
        return -1


def is_preferred(attempt: Attempt) -> bool:
    """Return whether an attempt's action has a `prefer` formula, and it holds."""
    try:
        return attempt.spec.prefer is not None and holds(attempt.spec.prefer, attempt.scope)
    except Refusal:
        return False
