"""Working out ahead of a turn the odds that it will need, so that the turn itself is quick."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from rules.actions.attempt import Attempt
from rules.combat.attack_choice import Turn
from rules.sheets.sheet import Sheet
from rules.tactics.fight_reads import fight_reads
from rules.tactics.judgement import Judgement, Other, WorthOf


class _Someone(NamedTuple):
    who: int
    as_far_as: int


class Rehearsal(msgspec.Struct, frozen=True):
    """A fighter with both sides, and no map. It is immutable, so any thread can play it."""

    actor: Sheet
    allies: tuple[Sheet, ...]
    enemies: tuple[Sheet, ...]
    turn: Turn

    def play(self, judgement: Judgement, is_cancelled: Callable[[], bool]) -> None:
        """Have a judgement weigh the fighter's turn hand to hand, and from afar."""
        judgement.repertoire.is_cancelled = is_cancelled
        try:
            for distance in (1, 2):
                judgement.best_deed(self.actor, _Everywhere(self, distance), self.turn)
        finally:
            judgement.repertoire.is_cancelled = bool


class _Everywhere:
    """An outlook in which all are equally far off, and any shape could catch any of them."""

    def __init__(self, rehearsal: Rehearsal, distance: int) -> None:
        ours = rehearsal.actor, *rehearsal.allies
        self._ours = [each.who.id for each in ours]
        self._theirs = [each.who.id for each in rehearsal.enemies]
        self._sheets = {each.who.id: each for each in (*ours, *rehearsal.enemies)}
        self.sheet = self._sheets.__getitem__
        self.engaged = int(distance == 1)
        self.targets = [_Someone(each, distance) for each in self._theirs]

    def sides(self) -> tuple[Sequence[int], Sequence[int]]:
        return self._ours, self._theirs

    def ally(self, character_id: int) -> Other:
        return _Someone(character_id, 1)

    def in_area(self, attempt: Attempt, centre: Other | None) -> Sequence[int]:
        return self._theirs

    def best_place(self, attempt: Attempt, worth_of: WorthOf) -> None:
        for each in self._sheets:
            worth_of(each)


@lru_cache(maxsize=256)
def as_if_unused(sheet: Sheet) -> Sheet:
    """Return a sheet whose items have all their uses, and whose quiet lists are empty.

    Odds that are worked out on it last while a fighter spends its powers.
    """
    stored: dict[str, Any] = dict(sheet.stored)
    for key, field in sheet.specs.items():
        if field.fields and field.quiet:
            stored.pop(key, None)
        elif field.fields and key in stored:
            spent = fight_reads(sheet.game.system).used_up & field.fields.keys()
            stored[key] = [
                {name: value for name, value in item.stored.items() if name not in spent}
                for item in sheet.items(key)
            ]
    return Sheet(sheet.game, sheet.who, stored, sheet.applied)
