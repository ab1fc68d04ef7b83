"""Whom else a move or an action touches: the dragged, the woken, and those in an area."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.schema.formulas import holds
from rules.schema.system import System
from rules.sheets.sheet import Sheet
from vtt.board.board import Board
from vtt.records.characters import Token
from vtt.records.scenes import Scene

SheetOf = Callable[[int], Sheet]  # by character id


def moves_have_effects(system: System) -> bool:
    """Return whether a move in this game can drag or wake anyone, or play an action."""
    conditions = system.conditions.values()
    touches_others = any(each.follows or (each.timer and each.timer.near) for each in conditions)
    return touches_others or bool(system.turns.on_move)


def dragged_by_move(
    scene: Scene, tokens: Iterable[Token], sheet_of: SheetOf, before: Token, after: Token
) -> list[Token]:
    """Return those of `tokens` whom a mover drags, each moved as far as it did."""
    conditions = sheet_of(after.character_id).game.system.conditions
    leader_fields = {name: each.follows for name, each in conditions.items() if each.follows}
    if not leader_fields:
        return []
    mover = str(after.character_id)  # as @id gives it
    dragged = []
    for token in tokens:
        sheet = sheet_of(token.character_id)
        leaders = (sheet.value(field) for name, field in leader_fields.items() if sheet.value(name))
        if mover in leaders:
            moved = replace(token, x=token.x + after.x - before.x, y=token.y + after.y - before.y)
            if not scene.holds(moved.at):
                moved = replace(token, x=after.x, y=after.y)
            dragged.append(moved)
    return dragged


def woken_by_move(
    board: Board,
    tokens: Iterable[Token],
    sheet_of: SheetOf,
    before: Token,
    after: Token,
    clock: int,
) -> list[Sheet]:
    """Return the changed sheets of those whose timers only waited for the mover to pass near."""
    mover = sheet_of(after.character_id)
    conditions = mover.game.system.conditions.items()
    radii = {name: each.timer.near for name, each in conditions if each.timer and each.timer.near}
    if mover.out or not radii:
        return []
    woken = []
    for token in tokens:
        sheet = sheet_of(token.character_id)
        changed = sheet
        for held in sheet.applied:
            if held.name not in radii or held.due is None or held.due > clock:
                continue
            if _passes_within(board, before, after, token, float(radii[held.name].number(sheet))):
                changed = changed.with_condition(replace(held, roused=True))
        if changed is not sheet:
            woken.append(changed)
    return woken


def _passes_within(board: Board, before: Token, after: Token, other: Token, cells: float) -> bool:
    """Return whether a mover is near another token at any point of its way."""
    legs = pairwise([before.at, *after.way, after.at])
    points = (point for leg in legs for point in board.grid.between(*leg))
    return any(board.is_near(replace(after, x=x, y=y), other, cells) for x, y in points)


def others_in_area(
    attempt: Attempt,
    sheet_of: SheetOf,
    party_heroes: Callable[[], Iterable[int]],
    around: tuple[Board, Token] | None,
) -> tuple[int, ...]:
    """Return the ids of those who take part in an action because they are in its area.

    `around` is the token at its centre, if the actor is on a map.
    """
    area = attempt.spec.area
    if area is None:
        return ()
    if area.party:
        inside = list(party_heroes())
    elif around and (radius := attempt.radius):
        board, centre = around
        inside = [
            token.character_id
            for token in board.tokens_within(centre, radius)
            if (area.the_dead or not board.presence(token).out)
            and (area.through_walls or board.is_near(centre, token, radius))
        ]
    else:
        return ()
    named = [sheet.who.id for sheet in (attempt.actor, attempt.target) if sheet]
    return tuple(each for each in inside if each not in named and holds(area.where, sheet_of(each)))
