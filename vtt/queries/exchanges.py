"""Who takes part in a melee exchange, and with what."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.schema.system import Exchange
from rules.systems.toolkit import text
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of
from vtt.records import ActionCall, LogEntry, Token

ExchangeRow = tuple[int, int, str]  # who, at whom, with what
_ENTRIES_SEARCHED = 200  # of the log, for how each fought last time


@dataclass(frozen=True)
class Plan:
    """What one combatant could do in an exchange."""

    actor: int
    targets: tuple[int, ...]  # the likely one first
    choices: tuple[str, ...]  # those that the rules allow, the likely one first


def plan_exchange(campaign: Campaign, scene_id: int) -> list[Plan]:
    """Return a plan for each who is engaged and still has a turn, as they fought last time."""
    spec = campaign.game.system.turns.exchange
    fight = campaign.fight(scene_id)
    if spec is None or fight is None:
        return []
    last_rows = _last_rows(campaign, scene_id, spec)
    round = fight.turns.round
    plans = []
    for slot in fight.turns.slots:
        for member in slot.members:
            token = campaign.token_of(member, scene_id)
            used = slot.used_by(member, round)
            done = slot.ended >= round or used.lost or any(used.spent.values())
            if token is None or done or campaign.sheet(token.character_id).out:
                continue
            if plan := _plan_for(campaign, spec, token, last_rows.get(token.character_id)):
                plans.append(plan)
    return plans


def _last_rows(campaign: Campaign, scene_id: int, spec: Exchange) -> dict[int, ExchangeRow]:
    """Return each character's row in the last exchange that it took part in."""
    rows: dict[int, ExchangeRow] = {}
    for entry in campaign.newest(LogEntry, _ENTRIES_SEARCHED, undone=False, scene_id=scene_id):
        call = entry.replay.deed if entry.replay else None
        if call and call.action == spec.action:
            for actor, target, choice in call.params["rows"]:
                rows.setdefault(actor, (actor, target, choice))
    return rows


def _plan_for(
    campaign: Campaign, spec: Exchange, token: Token, last: ExchangeRow | None
) -> Plan | None:
    """Return a token's targets and choices, or None if no opponent is next to it."""
    actor = token.character_id
    targets = [each.character_id for each in campaign.board(token.scene_id).engaged_with(token)]
    if not targets:
        return None
    _, last_target, last_choice = last or (actor, None, "")
    targets.sort(key=lambda each: each != last_target)
    single_attack = Attempt(spec.like, campaign.sheet(actor), campaign.sheet(targets[0]))
    usual = text(single_attack.scope, spec.choice)
    choices = campaign.game.system.actions[spec.action].params[spec.choice].choices
    ranked = [each for each in dict.fromkeys((last_choice, usual, *choices)) if each in choices]
    allowed = [
        each for each in ranked if not exchange_objections(campaign, [(actor, targets[0], each)])
    ]
    return Plan(actor, targets=tuple(targets), choices=tuple(allowed or ranked))


def exchange_call(campaign: Campaign, rows: Sequence[ExchangeRow], modifier: int = 0) -> ActionCall:
    """Return the one action call that plays all of these rows."""
    spec = campaign.game.system.turns.exchange
    if spec is None or not rows:
        raise Refusal("Nobody who can act is next to an opponent.")
    first, *others = dict.fromkeys(each for actor, target, _ in rows for each in (actor, target))
    params = {"rows": [list(row) for row in rows], "modifier": modifier}
    clock = campaign.settings.clock
    return ActionCall(spec.action, first, params=params, others=tuple(others), clock=clock)


def exchange_objections(campaign: Campaign, rows: Sequence[ExchangeRow]) -> list[str]:
    """Return why the rules would not allow these rows."""
    return attempt_of(campaign, exchange_call(campaign, rows)).unmet() if rows else []
