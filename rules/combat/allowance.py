"""What a character has to spend in a turn, and what it has spent."""

import math
from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from rules.combat.order import Order
from rules.errors import Refusal
from rules.schema.formulas import Formula
from rules.schema.turns import Turns
from rules.sheets.sheet import Sheet


def turn_allowance(sheet: Sheet) -> dict[str, int]:
    """Return how much of each part of a turn a character has, such as one action."""
    allowance = sheet.game.system.turns.allowance
    return {name: _amount(formula, sheet) for name, formula in allowance.items()}


def spent_by(order: Order, character_id: int) -> dict[str, int]:
    """Return what a combatant has spent: of this turn if it is its own, and of `any_time`."""
    used = order.used_by(character_id)
    spent = Counter(used.spent if used else {})
    return dict(spent + Counter(order.spent_any_time.get(character_id, {})))


def left_to(order: Order, sheet: Sheet) -> dict[str, int]:
    """Return what remains of each part of the allowance that a combatant could spend now."""
    any_time = sheet.game.system.turns.any_time
    used = order.used_by(sheet.who.id)
    spent = spent_by(order, sheet.who.id)
    left = {}
    for part, most in turn_allowance(sheet).items():
        if part in any_time or (used and not used.lost):
            left[part] = max(0, most - spent.get(part, 0))
        elif used:
            left[part] = 0
    return left


def needs_own_turn(turns: Turns, costs: Mapping[str, int]) -> bool:
    """Return whether these costs can be paid only in the spender's own turn."""
    parts = [part for part, cost in costs.items() if cost] or costs
    return any(part not in turns.any_time for part in parts)


def after_paying(turns: Turns, order: Order, character_id: int, costs: Mapping[str, int]) -> Order:
    """Return the order once a combatant has paid. Out of its turn, only `any_time` is counted."""
    own = {part: cost for part, cost in costs.items() if part not in turns.any_time}
    if own and (used := order.used_by(character_id)):
        order = order.with_used(character_id, used.paid(own))
    if any_time := Counter({part: costs[part] for part in costs.keys() - own}):
        spent = any_time + Counter(order.spent_any_time.get(character_id, {}))
        by_part = dict(sorted(spent.items()))
        order = replace(order, spent_any_time=order.spent_any_time | {character_id: by_part})
    return order


def after_moves(order: Order, character_id: int, moves: float) -> Order:
    """Return the order once an action has added to a combatant's move, if it is its turn."""
    used = order.used_by(character_id) if moves else None
    return order.with_used(character_id, replace(used, moves=used.moves + moves)) if used else order


def _amount(formula: Formula, sheet: Sheet) -> int:
    try:
        return max(0, math.floor(formula.number(sheet)))
    except Refusal:
        return 0  # the sheet shows what is wrong with its formula
