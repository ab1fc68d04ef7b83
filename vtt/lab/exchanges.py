"""Who strikes with what when the lab plays a game's melee exchange."""

from typing import NamedTuple

from rules.combat.attack_choice import ActionChoice
from rules.combat.order import Used
from rules.schema.turns import Exchange
from vtt.board.exchanges import ExchangeRow, has_acted
from vtt.board.turn_plan import Act
from vtt.lab.battle import Battle
from vtt.records.characters import Token


class Melee(NamedTuple):
    """An exchange as its fighters mean to play it."""

    members: list[int]  # whose turn of this round it is, those who cannot act too
    blows: list[tuple[ExchangeRow, ActionChoice]]
    instead: list[Act]  # what some do in place of a blow


def plan_melee(battle: Battle, spec: Exchange) -> Melee | None:
    """Return the exchange that is due, if any of those whose turn it is would take part in one.

    It takes all who are in melee and have not acted. One who would do something that no row can
    hold, such as run, is left to its own turn.
    """
    order = battle.order
    board = battle.board
    acting = order.current
    assert acting is not None
    melee = Melee([], [], [])
    for slot in (acting, *(each for each in order.slots if each is not acting)):
        for member in slot.members:
            sheet = battle.sheets[member]
            if sheet.out or member in battle.fled or member in melee.members:
                continue
            token = battle.token_of(member)
            if token.scene_id != board.scene.id:
                continue
            if has_acted(slot, member, order.round) or not board.in_melee_with(token):
                continue
            if sheet.stopped_by or _add_deed(melee, battle, spec, token):
                melee.members.append(member)
        if not (melee.blows or melee.instead):
            return None
    return melee


def _add_deed(melee: Melee, battle: Battle, spec: Exchange, token: Token) -> bool:
    """Add what a fighter would do to an exchange, and return whether that is part of one."""
    board = battle.board
    fleeing = battle.is_fleeing(battle.side_of(token.character_id))
    planner = battle.site_planner()
    plans = planner.plan(battle, [(token, Used(battle.order.round))], fleeing)
    act = next(planner.carry_out(plans, battle), None)
    if not isinstance(act, Act):
        return False
    if act.choice.action in spec.instead:
        melee.instead.append(act)
        return True
    choice = _row_choice(battle, spec, act.choice)
    if choice is None or act.target is None or act.target.token not in board.in_melee_with(token):
        return False
    melee.blows.append((ExchangeRow(token.character_id, act.target.who, choice), act.choice))
    return True


def _row_choice(battle: Battle, spec: Exchange, choice: ActionChoice) -> str | None:
    """Return what a row picks in order to make that attack, or None if no row can."""
    actions = battle.system.actions
    if choice.action != spec.like:
        param = actions[spec.action].params.get(spec.choice) if spec.action else None
        return choice.action if param and choice.action in param.choices else None
    picked = choice.params.get(spec.choice, "")
    return "".join(picked[:1]) if isinstance(picked, list) else str(picked)
