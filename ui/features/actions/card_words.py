"""What the action card says of its button, and of where typing goes."""

from rules.actions.attempt import Attempt
from rules.actions.requests import Roll
from rules.actions.victims_rolls import is_called_out
from rules.actions.waiting import Waiting


def roll_caption(rolls: bool, objected: bool, in_secret: bool) -> str:
    verb = "Roll" if rolls else "Apply"
    if objected:
        return f"{verb} anyway"
    return f"{verb} in secret" if in_secret else verb


def is_called(first: Waiting | None) -> bool:
    """Return whether an action's first question is for the total of a hero on paper."""
    return first is not None and isinstance(first.request, Roll) and first.request.called


def where_typing_goes(attempt: Attempt, amount_key: str | None, first: Waiting | None) -> str:
    """Say what a number that is typed on the card is. `first` is the action's first question."""
    if amount_key:
        return f"A typed number goes to “{attempt.fields[amount_key].label}”."
    if first is None:
        return ""
    roller = first.request.who
    if roller and (
        is_called(first) or (isinstance(first.request, Roll) and is_called_out(first.request))
    ):
        return f"A typed number is {roller.name}’s total."
    if roller and roller.id != attempt.actor.who.id:
        return f"A typed number is {roller.name}’s real die."
    if attempt.spec.may_have_shape and isinstance(first.request, Roll):
        return f"A typed number goes to the {first.request.label} dice."  # and not to a save
    return "A typed number is the real die."
