"""The rules of a melee exchange that need a map, for the table and the lab alike."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rules.combat.order import Slot
from rules.schema.system import System
from rules.sheets.fields import read_field
from vtt.board.board import Board
from vtt.board.effects import SheetOf
from vtt.board.melee import is_behind
from vtt.records.characters import Token

TokenOf = Callable[[int], Token | None]  # by character id


class ExchangeRow(NamedTuple):
    """What one fighter does in an exchange."""

    actor: int
    target: int
    choice: str  # a weapon, or one of the actions that can be taken instead of a blow
    off_guard: bool | None = None  # whether the target is; without a ruling, the map says


def has_acted(slot: Slot, character_id: int, round: int) -> bool:
    """Return whether a combatant has used its turn of a round. One that only passed it has not."""
    used = slot.used_by(character_id, round)
    return slot.shared == round or used.lost or any(used.spent.values())


def striking_from_behind(
    blows: Sequence[ExchangeRow], board: Board, sheet_of: SheetOf, token_of: TokenOf
) -> list[int]:
    """Return the ids of those whose targets are off guard.

    Unless the GM has ruled, a target is when it fights another, and the blow comes from behind.
    """
    facing = {row.actor: row.target for row in blows if not sheet_of(row.actor).stopped_by}

    def is_off_guard(row: ExchangeRow) -> bool:
        if row.off_guard is not None:
            return row.off_guard
        if row.target not in facing or not board.has_places:
            return False
        attacker = token_of(row.actor)
        target = token_of(row.target)
        faced = token_of(facing[row.target])
        return bool(attacker and target and faced and is_behind(attacker, target, faced))

    return [row.actor for row in blows if is_off_guard(row)]


def is_lone_blow_from_behind(
    blow: ExchangeRow, last: ExchangeRow, board: Board, sheet_of: SheetOf, token_of: TokenOf
) -> bool:
    """Return whether a blow outside an exchange is at the back of one who fights another.

    Whom the target fights is known from its `last` row, for as long as they stay in melee.
    """
    target = token_of(blow.target)
    fought = {each.character_id for each in board.in_melee_with(target)} if target else ()
    behind = striking_from_behind([last, blow], board, sheet_of, token_of)
    return last.target in fought and blow.actor in behind


def params_from_behind(system: System, action: str) -> dict[str, Any]:
    """Return the parameters of an action on one who is off guard, those that it has."""
    fields = system.actions[action].params
    given = system.turns.exchange.off_guard.items() if system.turns.exchange else ()
    return {key: read_field(fields[key], text) for key, text in given if key in fields}


def joint_params(
    blows: Sequence[ExchangeRow], from_behind: list[int], modifier: int = 0
) -> dict[str, Any]:
    """Return the parameters of the action that settles these blows together."""
    rows = [[row.actor, row.target, row.choice] for row in blows]
    return {"rows": rows, "off_guard": from_behind, "modifier": modifier}


def cast_of(blows: Sequence[ExchangeRow]) -> list[int]:
    """Return the ids of all who strike or are struck. The first is the joint action's actor."""
    return list(dict.fromkeys(each for row in blows for each in (row.actor, row.target)))
