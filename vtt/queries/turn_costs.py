"""Whether a fighter has what an action costs of its turn."""

from rules.actions.attempt import Attempt
from rules.actions.occasions import responses_of
from rules.combat.allowance import left_to, needs_own_turn
from rules.combat.opportunities import left_for, opportunity_for
from rules.combat.order import Order, Used
from vtt.campaign.campaign import Campaign
from vtt.queries.allowances import allowances, cells_left
from vtt.queries.lengths import show_length


def objections_to_costs(
    campaign: Campaign, scene_id: int | None, attempt: Attempt, order: Order | None = None
) -> list[str]:
    """Return why the fight's turn order, or else this one, would not allow an attempt.

    A hero on paper is not held to it.
    """
    actor = attempt.actor
    fight = campaign.fight(scene_id)
    if fight is None or actor.free_action or attempt.trusted:
        return []
    order = order or fight.turns
    turns = actor.game.system.turns
    costs = attempt.costs
    used = order.used_by(actor.who.id)
    taken = opportunity_for(order, attempt) if attempt.occasion else None
    if used is None and (attempt.moves or (needs_own_turn(turns, costs) and not taken)):
        return [f"It is not {actor.name}’s turn."]
    if not taken and _waits_for_a_turns_end(attempt):
        return [f"{actor.name} can do that only once at the end of another’s turn."]
    found = []
    for part, left in (left_for(order, actor, taken) if taken else left_to(order, actor)).items():
        if costs.get(part, 0) > left:
            amount = f"only {left}" if left else "no"
            when = "until their next turn" if part in turns.any_time else "this turn"
            found.append(f"{actor.name} has {amount} {part} left {when}.")
    if used and attempt.moves < 0:
        found += _objections_to_moves(campaign, scene_id, attempt, used)
    return found


def _waits_for_a_turns_end(attempt: Attempt) -> bool:
    """Return whether an action is made for that occasion, so that it has no other price."""
    return any(
        (each.action, each.item, each.occasion.costs) == (attempt.action, attempt.item_name, None)
        for each in responses_of(attempt.actor, "turn_end")
    )


def _objections_to_moves(
    campaign: Campaign, scene_id: int | None, attempt: Attempt, used: Used
) -> list[str]:
    """Object to an action that takes more of a move than is left."""
    token = campaign.locate(attempt.actor.who.id, scene_id)
    if token is None:
        return []
    allowance = allowances(campaign, token)
    if not allowance.length:
        return [f"{attempt.actor.name} cannot move."]
    if allowance.with_moves(used.moves + attempt.moves) >= used.moved:
        return []
    left = show_length(campaign, token.scene_id, cells_left(campaign, token))
    return [f"{attempt.actor.name} has only {left} left to move."]
