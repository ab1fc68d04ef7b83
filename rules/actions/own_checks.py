"""What keeps a character from an action, whoever its target would be."""

from dataclasses import replace

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.schema.formulas import holds

_OF_THE_SITUATION = {"target", "targets", "others", "engaged", "spent"}


def own_lacks(attempt: Attempt) -> list[str]:
    """Return what an attempt lacks whoever its target is, such as a slot or a recharge."""
    alone = replace(attempt, target=attempt.actor, others=(), distance=0)
    try:
        changeable = _OF_THE_SITUATION | alone.flow.facts_of_target
        return [
            check.message.fill(alone.scope)
            for check in alone.spec.requires
            if all(ref.path[0] not in changeable for ref in alone.flow.first_hand(check.that))
            and not holds(check.that, alone.scope)
        ]
    except Refusal as refusal:
        return [str(refusal)]
