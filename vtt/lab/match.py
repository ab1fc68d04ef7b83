"""A fight to be played many times. It travels between processes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, cycle, islice
from typing import Any

from msgspec.structs import replace as replace_struct

from rules.combat.play import SENSIBLE, Play
from rules.errors import Refusal
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet
from vtt.board.board import Board, Presence
from vtt.board.passages import Passage
from vtt.board.reach import free_places
from vtt.geometry.grid import Grid
from vtt.records.characters import Character, Side, Token
from vtt.records.scenes import Scene
from vtt.sight.walls import WallMap
from vtt.text.names import numbered, unnumbered

MOST_FIGHTERS = 100  # on a side
MOST_RUNS = 100_000


@dataclass(frozen=True)
class Fighter:
    """One character of a match, as it is when each fight starts."""

    name: str
    hero: bool
    inputs: dict[str, Any]
    conditions: tuple[Applied, ...]
    token: Token
    horde: int | None = None  # shared by those who take their turn together
    joins_in: int = 1  # the round in which it enters the fight; until then it is off the map
    on_paper: bool = False  # its player keeps the sheet, so most of its numbers are unknown

    @property
    def kind(self) -> str:
        """What it is one of: its name without a copy's number."""
        return unnumbered(self.name)

    @property
    def character_id(self) -> int:
        return self.token.character_id


@dataclass(frozen=True)
class Match:
    """A game, two sides, and where they fight."""

    system_text: str
    house_rules: dict[str, Any]
    party: tuple[Fighter, ...]
    enemies: tuple[Fighter, ...]
    board: Board  # without the fighters: its tokens only stand in the way
    clock: int = 0
    shared: dict[str, Any] = field(default_factory=dict)  # the values of the campaign's own sheet
    library: tuple[Character, ...] = ()  # the monsters that an action may bring
    party_play: Play = SENSIBLE
    enemy_play: Play = SENSIBLE
    other_floors: tuple[Board, ...] = ()  # of a site, each as `board` is
    passages: tuple[Passage, ...] = ()

    def __post_init__(self) -> None:
        if not (self.party and self.enemies):
            raise Refusal("A fight needs someone on the party’s side, and an enemy.")
        if max(len(self.party), len(self.enemies)) > MOST_FIGHTERS:
            raise Refusal(f"The lab takes {MOST_FIGHTERS} on a side at most.")

    @property
    def fighters(self) -> tuple[Fighter, ...]:
        return self.party + self.enemies

    @property
    def floors(self) -> dict[int, Board]:
        """All its boards, by scene id."""
        return {each.scene.id: each for each in (self.board, *self.other_floors)}

    def first_boards(self, sheets: Mapping[int, Sheet]) -> dict[int, Board]:
        """Return the boards with the fighters on them, given their sheets by character id.

        Each has the presences of all, wherever they stand.
        """
        presences = {
            who: each for board in self.floors.values() for who, each in board.presences.items()
        }
        sides: dict[Side, tuple[Fighter, ...]] = {"party": self.party, "enemy": self.enemies}
        for side, fighters in sides.items():
            for fighter in fighters:
                presences[fighter.character_id] = Presence.of(sheets[fighter.character_id], side)
        tokens = sorted(self._tokens(), key=lambda token: token.id)
        return {
            key: replace(board, tokens=_on_floor(tokens, key), presences=presences)
            for key, board in self.floors.items()
        }

    @property
    def enemy_kinds(self) -> Counter[str]:
        """How many enemies there are of each kind."""
        return Counter(each.kind for each in self.enemies)

    def with_enemies(self, wanted: int, kind: str = "") -> Match:
        """Return the match with that many enemies of one kind, and the rest as they are.

        Without a kind, it is the most numerous. More are copies, and stand beside their originals.
        """
        kind = kind or self.enemy_kinds.most_common(1)[0][0]
        alike = [each for each in self.enemies if each.kind == kind]
        if not alike:
            raise Refusal(f"There is no {kind} among the enemies.")
        tokens = self._tokens()
        ids = count(1 + max(max(token.id, token.character_id) for token in tokens))
        originals = list(islice(cycle(alike), max(0, wanted - len(alike))))
        copies: dict[Token, list[Token]] = {}
        for token, needed in Counter(each.token for each in originals).items():
            crowded = replace(self.floors[token.scene_id], tokens=_on_floor(tokens, token.scene_id))
            copies[token] = [
                replace_struct(token, id=next(ids), character_id=next(ids), x=x, y=y)
                for x, y in free_places(crowded, token.at, needed, token.size)
            ]
            tokens += copies[token]
        more: list[Fighter] = []
        for each in originals:
            name = numbered(kind, (other.name for other in (*alike, *more)))
            more.append(replace(each, name=name, token=copies[each.token].pop(0)))
        kept = (each for each in self.enemies if each not in alike[wanted:])
        return replace(self, enemies=(*kept, *more))

    def _tokens(self) -> list[Token]:
        obstacles = (token for board in self.floors.values() for token in board.tokens)
        return [*obstacles, *(fighter.token for fighter in self.fighters)]


def _on_floor(tokens: Iterable[Token], scene_id: int) -> tuple[Token, ...]:
    return tuple(each for each in tokens if each.scene_id == scene_id)


def open_board(columns: int, rows: int, cell_length: float = 1) -> Board:
    """Return a board of square cells with no walls, and nobody on it."""
    grid = Grid(span=float(cell_length))
    width = columns * grid.cell
    height = rows * grid.cell
    scene = Scene(0, "Open ground", width=width, height=height, grid=grid, fog_step=1)
    return Board(scene, WallMap(()), tokens=(), presences={})
