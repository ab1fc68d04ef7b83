"""Why the rules would not allow an attempt, as far as the players can tell for themselves."""

from rules.actions.attempt import Attempt
from rules.actions.public_text import public_text, reads_closed_sheet
from rules.schema.fields import Check


def open_objections(apparent: Attempt) -> list[str]:
    """Return the objections to an apparent attempt that need no look at an enemy or at a lock."""
    if apparent.lacks_target:
        return []
    scope = apparent.scope
    closed = {each for blow in apparent.blows for each in blow.unmet}
    for check in apparent.spec.requires:
        message = check.message.fill(scope)
        if _is_open(check, apparent):
            closed.discard(message)
        else:
            closed.add(message)
    return [each for each in apparent.objections() + apparent.unmet() if each not in closed]


def _is_open(check: Check, attempt: Attempt) -> bool:
    flow = attempt.flow
    scope = attempt.scope
    if any(ref.path[0] == "door" for ref in flow.first_hand(check.that)):
        return False
    says_no_secret = public_text(check.message, flow, scope) == check.message.fill(scope)
    return says_no_secret and not reads_closed_sheet(check.that, flow, scope)
