"""A fight to be played many times, and what came of it. Both travel between processes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count, cycle, islice
from typing import Any, Literal

from msgspec.structs import replace as replace_struct

from rules.errors import Refusal
from rules.numbers import show_chance
from rules.sheets.sheet import Applied, Sheet
from vtt.board.board import Board, Presence
from vtt.board.reach import free_places
from vtt.geometry.grid import Grid
from vtt.records import Scene, Side, Token
from vtt.sight.walls import WallMap

MOST_FIGHTERS = 100  # on a side
MOST_RUNS = 100_000
Result = Literal["party", "enemy", "draw"]
RESULTS: dict[Result, str] = {"party": "Party wins", "enemy": "Enemy wins", "draw": "Draw"}
_Z_95 = 1.96  # standard deviations that hold 95%


@dataclass(frozen=True)
class Fighter:
    """One character of a match, as it is when each fight starts."""

    name: str
    hero: bool
    inputs: dict[str, Any]
    conditions: tuple[Applied, ...]
    token: Token
    horde: int | None = None  # shared by those who take their turn together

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

    def __post_init__(self) -> None:
        if not (self.party and self.enemies):
            raise Refusal("A fight needs someone on the party’s side, and an enemy.")
        if max(len(self.party), len(self.enemies)) > MOST_FIGHTERS:
            raise Refusal(f"The lab takes {MOST_FIGHTERS} on a side at most.")

    @property
    def fighters(self) -> tuple[Fighter, ...]:
        return self.party + self.enemies

    def first_board(self, sheets: Mapping[int, Sheet]) -> Board:
        """Return the board with the fighters on it, given their sheets by character id."""
        presences = dict(self.board.presences)
        sides: dict[Side, tuple[Fighter, ...]] = {"party": self.party, "enemy": self.enemies}
        for side, fighters in sides.items():
            for fighter in fighters:
                presences[fighter.character_id] = Presence.of(sheets[fighter.character_id], side)
        tokens = sorted(self._tokens(), key=lambda token: token.id)
        return replace(self.board, tokens=tuple(tokens), presences=presences)

    def with_enemies(self, wanted: int) -> Match:
        """Return the match with that many enemies. More are copies, and stand beside the first."""
        tokens = self._tokens()
        ids = count(1 + max(max(token.id, token.character_id) for token in tokens))
        originals = list(islice(cycle(self.enemies), max(0, wanted - len(self.enemies))))
        copies: dict[Token, list[Token]] = {}
        for token, needed in Counter(each.token for each in originals).items():
            crowded = replace(self.board, tokens=tuple(tokens))
            copies[token] = [
                replace_struct(token, id=next(ids), character_id=next(ids), x=x, y=y)
                for x, y in free_places(crowded, token.at, needed, token.size)
            ]
            tokens += copies[token]
        more = [replace(each, token=copies[each.token].pop(0)) for each in originals]
        return replace(self, enemies=(*self.enemies[:wanted], *more))

    def _tokens(self) -> list[Token]:
        return [*self.board.tokens, *(fighter.token for fighter in self.fighters)]


def open_board(columns: int, rows: int, cell_length: float = 1) -> Board:
    """Return a board of square cells with no walls, and nobody on it."""
    grid = Grid(span=float(cell_length))
    width = columns * grid.cell
    height = rows * grid.cell
    scene = Scene(0, "Open ground", width=width, height=height, grid=grid, fog_step=1)
    return Board(scene, WallMap(()), tokens=(), presences={})


@dataclass
class Tally:
    """What came of some fights. A fighter is counted by its index in `Match.fighters`."""

    wins: Counter[Result] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)  # fights, by how long they lasted
    deaths: Counter[int] = field(default_factory=Counter)
    ammunition: Counter[int] = field(default_factory=Counter)
    actions: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            wins=self.wins + other.wins,
            rounds=self.rounds + other.rounds,
            deaths=self.deaths + other.deaths,
            ammunition=self.ammunition + other.ammunition,
            actions=self.actions + other.actions,
        )

    @property
    def runs(self) -> int:
        return self.wins.total()

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * fights for rounds, fights in self.rounds.items()) / self.runs

    def share(self, result: Result) -> float:
        return self.wins[result] / self.runs

    def bounds(self, result: Result) -> tuple[float, float]:
        """Return Wilson's 95% interval for a result's share, which holds near 0 and 1 too."""
        share = self.share(result)
        spread = _Z_95**2 / self.runs
        middle = share + spread / 2
        half = math.sqrt(spread * (share * (1 - share) + spread / 4))
        return max(0, (middle - half) / (1 + spread)), min(1, (middle + half) / (1 + spread))

    def margin(self, result: Result) -> float:
        """Return how far the farther end of that interval is from the share."""
        return max(abs(bound - self.share(result)) for bound in self.bounds(result))

    def in_words(self, result: Result) -> str:
        return f"{show_chance(self.share(result))} ± {100 * self.margin(result):.1f}"
