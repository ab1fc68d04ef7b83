"""Shooting and reloading. The rest of the game is in its system file."""

import math
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Effect,
    Emit,
    Lookup,
    Outcome,
    Repeat,
    Retry,
    Roll,
    Rule,
    Ruling,
    Say,
    SetCondition,
    SetItemValue,
    SetValue,
)
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import exact, plural, show_number
from rules.sheets.sheet import Applied
from rules.sheets.values import Values
from rules.systems.biohazard.tables import LEVELS, MULTIPLIERS, area_shares, hit_number
from rules.systems.toolkit import number, picked, say_numbers

_MAX_BULLETS = 200


def _gun(attempt: Attempt) -> tuple[Values, int | None]:
    """The firearm and its place on the sheet. A stand-in has no place."""
    gun = picked(attempt, "gun")
    guns = attempt.actor.items("firearms")
    return gun, guns.index(gun) if gun in guns else None


class _Burst(NamedTuple):
    parts: int = 0  # damage, in whole parts of a point: far quicker to count than fractions
    hit: bool = False
    vitals: bool = False
    head: bool = False


class Shoot(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._target = attempt.cast["target"]
        params = attempt.scope.params
        rules = attempt.actor.game.rules
        self._gun, self._place = _gun(attempt)
        given = attempt.params
        self._level = int(number(params, "level")) if "level" in given else self._training()
        self._damage = (
            number(params, "ammo_damage") if "ammo_damage" in given else number(self._gun, "damage")
        )
        self._bullets = int(number(params, "bullets"))
        if self._level not in LEVELS:
            raise Refusal(f"Training goes from 1 to 5, not {self._level}.")
        if not 1 <= self._bullets <= _MAX_BULLETS or self._damage < 0:
            raise Refusal(f"A burst has 1 to {_MAX_BULLETS} bullets, of 0 damage or more.")
        self._dexterity = number(self._actor, "dexterity")
        self._needs = hit_number(self._level, self._dexterity)
        self._to_hit = prepare(f"d20 <= {self._needs} + @modifier", params)
        self._shares = area_shares(
            self._level, str(params.find("aim")), rules.find("level_2_gap") == "legs"
        )
        self._rows = tuple(zip(accumulate(self._shares.values()), self._shares, strict=True))
        rounded = math.floor if rules.find("fractions") == "down" else exact
        self._wounds = {area: rounded(self._damage * times) for area, times in MULTIPLIERS.items()}
        self._scale = math.lcm(*(each.denominator for each in self._wounds.values()))
        self._parts = {area: int(each * self._scale) for area, each in self._wounds.items()}
        self._hp = number(self._target, "hp")
        self._lethal = 0 if self._target.out else math.ceil(self._hp * self._scale)
        self._falls = bool(self._target.value("human") and not self._target.value("incapacitated"))

    def notes(self) -> list[str]:
        shares = " · ".join(f"{area} {share}%" for area, share in self._shares.items())
        return [
            f"Level {self._level}, Dexterity {self._dexterity}: hits on 1-{self._needs}",
            shares,
        ]

    def play(self) -> Action[Outcome]:
        who = self._target.who.key
        yield say_numbers(self._actor, lambda: "; ".join(self.notes()))
        burst: _Burst = yield Repeat(self._bullets, self._bullet, _Burst(), self._fold, self._dead)
        damage = yield Ruling("Damage", exact(Fraction(burst.parts, self._scale)))
        killed = yield Ruling("Killed outright", int(burst.head), flag=True)
        if damage or not burst.hit:
            yield Say(
                lambda: f"{show_number(damage)} damage in all" if damage else "Miss", summary=True
            )
        if self._place is not None:
            left = max(0, number(self._gun, "loaded") - self._bullets)
            yield Emit(SetItemValue(self._actor.who.key, "firearms", self._place, "loaded", left))
        effects: list[Effect] = [SetValue(who, "hp", self._hp - damage)] if damage else []
        if killed:
            effects.append(SetCondition(who, Applied("dead")))
        elif burst.vitals and damage < self._hp:
            effects.append(SetCondition(who, Applied("incapacitated")))
        return Outcome(burst.hit, damage, tuple(effects))

    def _training(self) -> int:
        name = self._gun.name.casefold()
        trained = (each for each in self._actor.items("training") if each.name.casefold() == name)
        return max((int(number(each, "level")) for each in trained), default=1)

    def _bullet(self, place: int) -> Action[str | None]:
        # Numbered labels keep each die with its own bullet when an earlier one is corrected.
        which = f"bullet {place}, " * (self._bullets > 1)
        shooter = self._actor.who
        if not (yield Roll(f"{which}to hit", self._to_hit, shooter, own=True)):
            return None
        area: str = yield Retry(
            partial(self._area, Roll(f"{which}body area", prepare("d100"), shooter, own=True))
        )
        wound = "leg_wound" if area == "legs" else None
        if area == "arms":
            side = yield Roll(f"{which}arm (1 is left)", prepare("d2"), shooter, own=True)
            wound = "left_arm" if side == 1 else "right_arm"
        if wound:
            yield Emit(SetCondition(self._target.who.key, Applied(wound)))
        yield Say(partial(self._tell, area), public_text=partial(self._tell_players, area))
        return area

    def _area(self, roll: Roll) -> Action[str | None]:
        area: str | None = yield Lookup(roll, self._rows)
        return area

    def _tell(self, area: str) -> str:
        if area == "head":
            return "Head: killed outright"
        product = f"{show_number(self._damage)} × {show_number(MULTIPLIERS[area])}"
        return f"{area.capitalize()}: {product} = {show_number(self._wounds[area])}"

    def _tell_players(self, area: str) -> str:
        """Tell a wound without the damage of an enemy's ammunition."""
        if self._actor.who.open or area == "head":
            return self._tell(area)
        return f"{area.capitalize()}: {show_number(self._wounds[area])}"

    def _fold(self, burst: _Burst, area: str | None) -> _Burst:
        if area is None:
            return burst
        if area == "head":
            return _Burst(burst.parts, True, head=True)
        return _Burst(
            burst.parts + self._parts[area],
            True,
            burst.vitals or (area == "vitals" and self._falls),
        )

    def _dead(self, burst: _Burst) -> bool:
        return burst.head or burst.parts >= self._lethal


class Reload(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._gun, self._place = _gun(attempt)
        kind = str(self._gun.find("ammunition")).casefold()
        boxes = enumerate(self._actor.items("ammunition"))
        self._boxes = [(place, box) for place, box in boxes if box.name.casefold() == kind]

    def notes(self) -> list[str]:
        spare = sum(number(box, "rounds") for _, box in self._boxes)
        return [f"{plural(int(spare), 'round')} of {self._gun.find('ammunition')} in reserve"]

    def play(self) -> Action[Outcome]:
        if self._place is None:
            return Outcome()
        who = self._actor.who.key
        loaded = number(self._gun, "loaded")
        change_gun = partial(SetItemValue, who, "firearms", self._place)
        effects: list[Effect] = []
        for place, box in self._boxes:
            rounds = number(box, "rounds")
            if (taken := min(rounds, number(self._gun, "magazine") - loaded)) > 0:
                loaded += taken
                effects.append(SetItemValue(who, "ammunition", place, "rounds", rounds - taken))
                effects += [
                    change_gun("loaded", loaded),
                    change_gun("damage", number(box, "damage")),
                ]
        if not effects:
            yield Say(lambda: "Nothing to load")
        return Outcome(bool(effects), 0, tuple(effects))


RULES = {"shoot": Shoot, "reload": Reload}
