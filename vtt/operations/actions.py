"""Playing an action that someone has chosen: its objections, its cost, and the time that it takes.

Where a person must roll, the cup raises `Waiting`, the step rolls back, and the caller tries again
once the cup has been told the dice.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.requests import Outcome
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import apply_action
from vtt.operations.awaited_rolls import resting_on
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.opening_opportunities import open_for_harm
from vtt.operations.timers import go_on
from vtt.operations.turn_costs import pay_for_action
from vtt.operations.turns_outside_fights import pay_outside_a_fight
from vtt.queries.situations import attempt_of, objections
from vtt.records.log import ActionCall
from vtt.secrecy.visibility import may_tell_of


def resolve_action(
    campaign: Campaign,
    scene_id: int | None,
    call: ActionCall,
    cup: Cup,
    more: Sequence[ActionCall] = (),
    by_player: bool = False,
) -> Outcome:
    """Play an action that someone chose, and charge it to their turn, as one step.

    `more` are the same call at further targets. It is paid for once. The GM's switch for secret
    rolls does not hide one that is made `by_player`.
    """
    scene_id = campaign.floor_of(call.actor, scene_id)
    attempt = attempt_of(campaign, call)
    title = f"{attempt.title} and {len(more)} more" if more else attempt.title
    costs = {} if attempt.actor.free_action else attempt.costs
    with resting_on(campaign, scene_id, [call, *more]), campaign.step(title):
        if campaign.audience.is_at(scene_id):
            meet_newcomers(campaign, scene_id)
        remarks = [Line(f"Overruled: {each}") for each in objections(campaign, scene_id, call)]
        if costs and not attempt.actor.out and campaign.fight(scene_id) is None:
            pay_outside_a_fight(campaign, scene_id, call.actor, costs, cup)
            if campaign.sheet(call.actor).out:
                known = may_tell_of(campaign, scene_id, call.actor)
                too_late = f"{attempt.actor.name} falls before they can act"
                write_log(campaign, too_late, scene_id=scene_id, public=known)
                return Outcome(False)

        secret = campaign.rolls_in_secret and not by_player
        clock = campaign.settings.clock
        wait = campaign.settings.wait
        first = replace(call, clock=clock)
        outcome = apply_action(campaign, scene_id, first, cup, secret, remarks=remarks)
        for each in more:
            apply_action(campaign, scene_id, replace(each, clock=clock), cup, secret)

        pay_for_action(campaign, scene_id, attempt, costs)
        open_for_harm(campaign, scene_id, attempt)
        if campaign.settings.wait != wait:
            go_on(campaign, scene_id, cup)
    return outcome
