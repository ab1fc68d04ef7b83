"""Who comes, and to where, when an action brings creatures or draws them near."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec.structs import replace

from rules.actions.happenings import Spawn
from rules.errors import Refusal, suggest
from rules.schema.system import ReadyMade, System
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Game, Identity, Sheet
from vtt.board.board import Board
from vtt.board.obstacles import obstacles_to
from vtt.board.reach import free_places, place_within_walk
from vtt.board.routes import RouteFinder
from vtt.board.token_looks import fitted_to_sheet
from vtt.board.zones import Footing, footing_of
from vtt.geometry.grid import Point
from vtt.records.characters import Character, Token, usual_side

MAX_SPAWN = 200


def ready_character(system: System, ready: ReadyMade, character_id: int) -> Character:
    """Return the record for one of a game's ready-made characters, without adding it."""
    inputs = {key: from_presets(system.fields[key], value) for key, value in ready.values.items()}
    side = ready.side or usual_side(ready.role)
    character = Character(character_id, ready.name, ready.role, side, inputs)
    return fitted_to_sheet(character, _sheet_of(system, character))


def _sheet_of(system: System, character: Character) -> Sheet:
    who = Identity(character.id, character.name, character.role == "hero")
    return Sheet(Game(system), who, character.inputs)


@lru_cache(maxsize=16)
def ready_characters(system: System) -> tuple[Character, ...]:
    return tuple(ready_character(system, each, 0) for each in system.ready_made)


def monster_for(wanted: Spawn, system: System, library: Iterable[Character]) -> Character:
    """Return what a spawn's copies are of: the library's monster, or else the game's own."""
    if wanted.count > MAX_SPAWN:
        raise Refusal(f"At most {MAX_SPAWN} can appear at once.")
    known = [*ready_characters(system), *library]
    by_name = {each.name.casefold(): each for each in known}
    monster = by_name.get(wanted.kind.casefold())
    if monster is None:
        hint = suggest(wanted.kind, by_name)
        raise Refusal(f"There is no monster called “{wanted.kind}”.{hint}")
    changed = replace(monster, inputs={**monster.inputs, **wanted.values})
    return fitted_to_sheet(changed, _sheet_of(system, changed), _sheet_of(system, monster))


def spawning_places(
    board: Board, beside: Token, wanted: Spawn, size: float, is_thing: bool
) -> list[Point]:
    """Return where the copies stand: where one could walk to. A dropped thing is underfoot."""
    if is_thing and wanted.offset == (0, 0):
        return [beside.at] * wanted.count
    near = place_within_walk(board, beside, wanted.offset)
    return list(free_places(board, near, wanted.count, size))


def lured_tokens(
    board: Board, goal: Token, lured: Iterable[int], move_of: Callable[[Token], int]
) -> list[Token]:
    """Return those of the lured that move, each as far as a turn's move takes it, round walls.

    The nearest go first. `lured` are character ids.
    """
    drawn = set(lured)
    movers = [each for each in board.tokens if each.character_id in drawn]
    routes = RouteFinder(board)
    approach = routes.approach(movers, [goal])
    moved: dict[int, Token] = {}
    for token in sorted(movers, key=lambda each: routes.cells_away(approach, each)):
        others = (moved.get(each.id, each) for each in obstacles_to(board, token) if each != token)
        cells = 0 if token.locked else move_of(token)
        route = routes.route(approach, token, cells, others, Footing(footing_of(board, token).slow))
        if route.cells:
            moved[token.id] = replace(route.arrived, way=route.way[1:-1])
    return list(moved.values())
