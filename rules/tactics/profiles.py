"""Fighters as tactics see them: coarsely, so that many states of a sheet share one answer.

Each view is made from its key alone, so nothing depends on which sheet was seen first.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import msgspec

from rules.combat.phases import phases_of
from rules.combat.turn_actions import may_recover
from rules.dice.values import as_number
from rules.sheets.applied import Applied
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Game, Identity, Sheet
from rules.tactics.fight_reads import fight_reads

_LONG = 3  # rounds; conditions that last longer are taken to be alike
ACTOR, TARGET = -2, -3  # the ids of a figure's sheets, which no character has


@dataclass(frozen=True, eq=False)
class Figure:
    """A nameless fighter in one state. There is one of each, so it can key a cache."""

    game: Game
    hero: bool
    stored: Mapping[str, Any]
    applied: tuple[Applied, ...]

    @cached_property
    def as_actor(self) -> Sheet:
        return self.sheet(Identity(ACTOR, "Actor", self.hero))

    @cached_property
    def as_target(self) -> Sheet:
        return self.sheet(Identity(TARGET, "Target", self.hero))

    def sheet(self, who: Identity) -> Sheet:
        return Sheet(self.game, who, self.stored, self.applied)

    @cached_property
    def life(self) -> float:
        return life_of(self.as_actor)

    @cached_property
    def turns_a_round(self) -> int:
        return len(phases_of(self.as_actor))


class Profile(msgspec.Struct, frozen=True, eq=False):
    """How one sheet stands in a fight."""

    sheet: Sheet
    life: float  # its hit points, or 1 in a game that has none
    is_down: bool  # it cannot act, and will stay so
    turns_lost: float  # of its next ones; -1 if it has a free action in hand
    form: Figure  # unhurt and able, with only what bears on the odds
    kit: Figure  # unhurt, with all that decides what it may do
    patient: Figure  # its form with its ailments, and hurt, so that help shows


def life_of(sheet: Sheet) -> float:
    """Return a sheet's hit points, or 1 in a game that has none."""
    if not sheet.game.system.has_hit_points:
        return 1.0
    return float(as_number(sheet.value("hp") or 0))


def turns_lost(sheet: Sheet) -> float:
    """Return how many of its next turns a fighter loses: infinitely many if it is down."""
    system = sheet.game.system
    lost = sum(held.rounds or 1 for held in sheet.taking_turns) - bool(sheet.free_action)
    stopping = fight_reads(system).stopping
    if not any(map(sheet.value, stopping)):
        return lost
    if not may_recover(sheet):
        return math.inf
    rounds = max((held.rounds or 1 for held in sheet.applied if held.name in stopping), default=1)
    return max(lost, rounds * len(phases_of(sheet)))


class Profiles:
    """Makes the profiles of one game's sheets, and remembers them.

    A list changes with every shot, so the odds take a fighter's lists from its `stand_in`.
    """

    def __init__(self, game: Game, stand_in: Callable[[Sheet], Sheet]) -> None:
        self._game = game
        self._stand_in = stand_in
        self._reads = fight_reads(game.system)
        self._plain_keys = {key for key, each in game.system.fields.items() if not each.fields}
        fields = game.system.fields.items()
        self._boxes = {key for key, each in fields if each.style == "boxes" and each.start}
        # Boxes decide what a fighter may do, and hardly how well. So no form tells them.
        self._odds_keys = self._plain_keys & self._reads.of_odds - self._boxes
        self._start_at_0 = {
            key
            for key, each in fields
            if not (each.default or each.start or each.formula or each.choices)
        }
        # What the rules keep count of as they go.
        self._counts = {key for key, each in fields if each.quiet and not each.fields}
        self.narrowed = cache(self._find_narrowed)
        self.traits = cache(self._find_traits)
        conditions = game.system.conditions.items()
        telling = self._reads.of_odds - self._reads.stopping
        self._telling = [name for name, _ in conditions if name in telling]
        self._ailing = [
            name
            for name, each in conditions
            if name in self._reads.of_checks or each.takes_turns or each.hold
        ]
        self._figures: dict[Hashable, Figure] = {}
        self.of = cache(self._find)
        self._views: dict[Hashable, tuple[Figure, Figure, Figure]] = {}

    def forget_sheets(self) -> None:
        self.of.cache_clear()
        self._views.clear()

    def _find(self, sheet: Sheet) -> Profile:
        """Return the profile of a fighter's sheet."""
        return self._profile(sheet, self._stand_in(sheet))

    def after(self, figure: Figure, changed: Sheet) -> Profile:
        """Return the profile of what an action has made of a figure's sheet."""
        return self._profile(changed, figure.as_actor)

    def form_after(self, form: Figure, changed: Sheet) -> Figure:
        """Return the form of what an action has made of a figure's sheet."""
        return self._form(form.as_actor, changed, self._odds_keys)

    def with_all_numbers(self, profile: Profile) -> Figure:
        """Return a fighter's form with all its present numbers, such as the luck that is left."""
        return self._form(profile.form.as_actor, profile.sheet, self._plain_keys)

    def _find_narrowed(self, figure: Figure, keys: frozenset[str]) -> Figure:
        """Return a figure with only those conditions and counts that are among some keys."""
        stored = {
            key: value
            for key, value in figure.stored.items()
            if key in keys or key not in self._counts
        }
        applied = tuple(held for held in figure.applied if held.name in keys)
        return self._figure(figure.hero, stored, applied)

    def plain(self, figure: Figure) -> Figure:
        """Return a figure with no condition and no count."""
        return self.narrowed(figure, frozenset())

    def _find_traits(self, figure: Figure) -> tuple[Figure, ...]:
        """Return a figure with each of its conditions and counts alone."""
        keys = [*(held.name for held in figure.applied), *self._counts.intersection(figure.stored)]
        return tuple(self.narrowed(figure, frozenset([key])) for key in sorted(keys))

    def able(self, figure: Figure) -> Figure:
        """Return a figure without the conditions that keep it from acting."""
        stopping = self._reads.stopping
        losing = figure.as_actor.taking_turns
        applied = tuple(
            held for held in figure.applied if held.name not in stopping and held not in losing
        )
        return self._figure(figure.hero, figure.stored, applied)

    def _profile(self, sheet: Sheet, base: Sheet) -> Profile:
        lost = turns_lost(sheet)
        life = life_of(sheet)
        is_down = lost == math.inf
        checked = self._reads.of_checks
        told = self._coarsely(sheet, checked)
        told.pop("hp", None)
        key = base, repr(told), self._ailments(sheet), life if life <= 0 else None
        views = self._views.get(key)
        if views is None:
            views = self._views[key] = self._views_of(sheet, base)
        return Profile(sheet, life, is_down, 0 if is_down else lost, *views)

    def _views_of(self, sheet: Sheet, base: Sheet) -> tuple[Figure, Figure, Figure]:
        form = self._form(base, sheet, self._odds_keys)
        ailments = self._ailments(sheet)
        kit = self._figure(form.hero, self._unhurt(base, sheet, self._reads.of_checks), ailments)
        hurt = dict(form.stored)
        if self._game.system.has_hit_points:
            life = life_of(sheet)
            hurt["hp"] = stored_number(math.floor(life) if life <= 0 else math.ceil(form.life / 2))
        put_on = {held.name for held in sheet.applied} | {held.name for held in form.applied}
        applied = tuple(held for held in ailments if held.name in put_on)
        return form, kit, self._figure(form.hero, hurt, applied)

    def _ailments(self, sheet: Sheet) -> tuple[Applied, ...]:
        """Return a sheet's conditions that anything may depend on, without their causes."""
        rounds = {held.name: min(held.rounds, _LONG) for held in sheet.applied if held.rounds}
        return tuple(Applied(name, rounds.get(name)) for name in self._ailing if sheet.value(name))

    def _form(self, base: Sheet, sheet: Sheet, keys: Collection[str]) -> Figure:
        applied = tuple(Applied(name) for name in self._telling if sheet.value(name))
        return self._figure(sheet.who.hero, self._unhurt(base, sheet, keys), applied)

    def _unhurt(self, base: Sheet, sheet: Sheet, keys: Collection[str]) -> dict[str, Any]:
        """Return the base's values with those keys as the sheet has them, at full hit points."""
        stored = {
            key: value
            for key, value in base.stored.items()
            if key not in keys and key not in self._boxes
        }
        stored |= self._coarsely(sheet, keys)
        if self._game.system.has_hit_points:
            stored["hp"] = stored_number(as_number(sheet.value("max_hp") or 1))
        return stored

    def _coarsely(self, sheet: Sheet, keys: Collection[str]) -> dict[str, Any]:
        """Return what a sheet stores under some keys, less what tells it from no other.

        That is a value which is back at 0, and a row of boxes that is not yet used up. A caster's
        slots would else make a figure of each way of spending them.
        """
        return {
            key: value
            for key, value in sheet.stored.items()
            if key in keys and not (key in self._boxes if value else key in self._start_at_0)
        }

    def _figure(
        self, hero: bool, stored: Mapping[str, Any], applied: tuple[Applied, ...]
    ) -> Figure:
        key = hero, repr(sorted(stored.items())), applied
        figure = self._figures.get(key)
        if figure is None:
            figure = self._figures[key] = Figure(self._game, hero, stored, applied)
        return figure
