"""Who takes part in a melee exchange, against whom, and with what."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec

from rules.actions.attempt import Attempt
from rules.dice.values import show_value
from rules.schema.turns import Exchange
from vtt.board.exchanges import (
    ExchangeRow,
    cast_of,
    has_acted,
    is_lone_blow_from_behind,
    joint_params,
    params_from_behind,
    striking_from_behind,
)
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.characters import Token
from vtt.records.log import ActionCall, LogEntry

_ENTRIES_SEARCHED = 200  # of the log, for how each fought last time


class Plan(msgspec.Struct, frozen=True):
    """What one combatant could do in an exchange."""

    actor: int
    targets: tuple[int, ...]  # the likely one first
    choices: tuple[str, ...]  # the blows that the rules allow, the likely one first
    instead: dict[str, tuple[int, ...]]  # by other action that it could take, those it could aid


def plan_exchange(campaign: Campaign, scene_id: int) -> list[Plan]:
    """Return a plan for each who is in melee and has not acted this round, as they last fought.

    One whose turn was passed without anything done in it has not acted.
    """
    spec = campaign.game.system.turns.exchange
    fight = campaign.fight(scene_id)
    if spec is None or fight is None:
        return []
    last_rows = _last_rows(campaign, scene_id, spec)
    plans = []
    for slot in fight.turns.slots:
        for member in slot.members:
            token = campaign.token_of(member, scene_id)
            if (
                token is None
                or has_acted(slot, member, fight.turns.round)
                or campaign.sheet(member).out
            ):
                continue
            if plan := _plan_for(campaign, spec, token, last_rows.get(member)):
                plans.append(plan)
    return plans


def blows_among(campaign: Campaign, rows: Sequence[ExchangeRow]) -> list[ExchangeRow]:
    """Return the rows that attack, and so are played together."""
    spec = campaign.game.system.turns.exchange
    return [row for row in rows if spec and row.choice not in spec.instead]


def catching_off_guard(campaign: Campaign, scene_id: int, rows: Sequence[ExchangeRow]) -> list[int]:
    """Return the ids of those whose targets are off guard."""
    token_of = partial(campaign.token_of, scene_id=scene_id)
    blows = blows_among(campaign, rows)
    return striking_from_behind(blows, campaign.board(scene_id), campaign.sheet, token_of)


def off_guard_params(campaign: Campaign, scene_id: int | None, call: ActionCall) -> dict[str, Any]:
    """Return the parameters for a lone blow at the back of one who fights another, if it is one."""
    spec = campaign.game.system.turns.exchange
    if spec is None or scene_id is None or call.target is None:
        return {}
    params = params_from_behind(campaign.game.system, call.action)
    last = _last_rows(campaign, scene_id, spec).get(call.target) if params else None
    blow = ExchangeRow(call.actor, call.target, call.action)
    token_of = partial(campaign.token_of, scene_id=scene_id)
    board = campaign.board(scene_id)
    if last and is_lone_blow_from_behind(blow, last, board, campaign.sheet, token_of):
        return params
    return {}


def blow_call(
    campaign: Campaign, scene_id: int, row: ExchangeRow, off_guard: bool, modifier: int
) -> ActionCall:
    """Return a row's blow as an action by itself. The modifier is for heroes only."""
    system = campaign.game.system
    spec = system.turns.exchange
    assert spec is not None
    action = row.choice if spec.action and row.choice in system.actions else spec.like
    params: dict[str, Any] = {"modifier": modifier if campaign.sheet(row.actor).who.hero else 0}
    if off_guard:
        params |= params_from_behind(system, action)
    if action == spec.like and row.choice:
        params[spec.choice] = row.choice
    return call_on_map(campaign, scene_id, ActionCall(action, row.actor, row.target, params))


def exchange_calls(
    campaign: Campaign, scene_id: int, rows: Sequence[ExchangeRow], modifier: int = 0
) -> list[ActionCall]:
    """Return the calls that play the blows of these rows, with all as they stand before the first.

    It is one call where the game has an action that settles them together.
    """
    spec = campaign.game.system.turns.exchange
    blows = blows_among(campaign, rows)
    if spec is None or not blows:
        return []
    from_behind = catching_off_guard(campaign, scene_id, rows)
    if not spec.action:
        return [
            blow_call(campaign, scene_id, row, row.actor in from_behind, modifier) for row in blows
        ]
    first, *others = cast_of(blows)
    params = joint_params(blows, from_behind, modifier)
    clock = campaign.settings.clock
    return [
        ActionCall(
            spec.action, first, params=params, others=tuple(others), clock=clock, fighting=True
        )
    ]


def call_instead(campaign: Campaign, scene_id: int, row: ExchangeRow) -> ActionCall:
    """Return the call of a row that takes another action in place of a blow."""
    has_target = campaign.game.system.actions[row.choice].target != "none"
    call = ActionCall(row.choice, row.actor, row.target if has_target else None)
    return call_on_map(campaign, scene_id, call)


def exchange_objections(
    campaign: Campaign, scene_id: int, rows: Sequence[ExchangeRow]
) -> list[str]:
    """Return why the rules would not allow these rows."""
    blows = blows_among(campaign, rows)
    calls = [call_instead(campaign, scene_id, row) for row in rows if row not in blows]
    calls += exchange_calls(campaign, scene_id, blows)
    return [reason for call in calls for reason in attempt_of(campaign, call).unmet()]


def _last_rows(campaign: Campaign, scene_id: int, spec: Exchange) -> dict[int, ExchangeRow]:
    """Return each character's row in the last exchange in which it struck."""
    rows: dict[int, ExchangeRow] = {}
    for entry in campaign.newest(LogEntry, _ENTRIES_SEARCHED, undone=False, scene_id=scene_id):
        call = entry.replay.deed if entry.replay else None
        if call and call.action == spec.action:
            for actor, target, choice in call.params["rows"]:
                rows.setdefault(actor, ExchangeRow(actor, target, choice))
        elif call and call.target and call.action == spec.like and not spec.action:
            picked = call.params.get(spec.choice, "")
            choice = "".join(picked[:1]) if isinstance(picked, list) else str(picked)
            rows.setdefault(call.actor, ExchangeRow(call.actor, call.target, choice))
    return rows


def _choices(spec: Exchange, blow: Attempt) -> list[str]:
    """Return what a fighter can strike with, the usual first. With nothing to pick, it is ""."""
    param = blow.actor.game.system.actions[spec.action or spec.like].params.get(spec.choice)
    if param is None:
        return [""]
    if param.of:
        return list(dict.fromkeys(item.name for item in blow.options(spec.choice))) or [""]
    usual = show_value(blow.scope.find(spec.choice) or "")
    return sorted(param.choices, key=lambda each: each != usual)


def _plan_for(
    campaign: Campaign, spec: Exchange, token: Token, last: ExchangeRow | None
) -> Plan | None:
    """Return a token's targets and choices, or None if it is in melee with nobody."""
    actor = token.character_id
    board = campaign.board(token.scene_id)
    targets = [each.character_id for each in board.in_melee_with(token)]
    if not targets:
        return None
    if last:
        targets.sort(key=lambda each: each != last.target)
    single_attack = Attempt(spec.like, campaign.sheet(actor), campaign.sheet(targets[0]))
    ranked = _choices(spec, single_attack)
    if last and last.choice in ranked:
        ranked.sort(key=lambda each: each != last.choice)

    def is_allowed(choice: str, target: int) -> bool:
        row = ExchangeRow(actor, target, choice)
        return not exchange_objections(campaign, token.scene_id, [row])

    allowed = [each for each in ranked if is_allowed(each, targets[0])]
    friends = (
        each for each in board.creatures_in_reach(token) if not board.are_opposed(token, each)
    )
    aidable = [actor, *(each.character_id for each in friends)]
    instead = {}
    for key, action in campaign.sheet(actor).actions().items():
        if key in spec.instead:
            candidates = [actor] if action.target == "none" else aidable
            if aided := tuple(each for each in candidates if is_allowed(key, each)):
                instead[key] = aided
    return Plan(actor, tuple(targets), choices=tuple(allowed or ranked), instead=instead)
