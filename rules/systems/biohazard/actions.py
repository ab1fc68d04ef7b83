"""Shooting, reloading and treating wounds. The rest of the game is in its system file."""

import math
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    ClearCondition,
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
from rules.systems.toolkit import number, picked, say_numbers, text

_MAX_BULLETS = 200


def _gun(attempt: Attempt) -> tuple[Values, int | None]:
    """Return the picked firearm and its place on the sheet. A stand-in has no place."""
    gun = picked(attempt, "gun")
    guns = attempt.actor.items("firearms")
    return gun, guns.index(gun) if gun in guns else None


class _Burst(NamedTuple):
    """What the bullets so far have done to the target."""

    parts: int = 0  # damage, in whole parts of a point: far quicker to count than fractions
    hit: bool = False
    vitals: bool = False
    head: bool = False


class Shoot(Rule):
    """The rule of a burst: each bullet rolls a d20 to hit, then a d100 for the body area.

    The area multiplies the ammunition's damage. The head kills outright, the vitals incapacitate a
    human, and a limb takes a wound. Rolling stops once the target is dead.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._target = attempt.cast["target"]
        params = attempt.scope.params
        rules = attempt.actor.game.rules
        self._gun, self._place = _gun(attempt)
        given = attempt.params
        self._level = int(number(params, "level")) if "level" in given else self._training_level()
        if "ammo_damage" in given:
            self._damage = number(params, "ammo_damage")
        else:
            self._damage = number(self._gun, "damage")
        self._bullets = int(number(params, "bullets"))
        if self._level not in LEVELS:
            raise Refusal(f"Training goes from 1 to 5, not {self._level}.")
        if not 1 <= self._bullets <= _MAX_BULLETS or self._damage < 0:
            raise Refusal(f"A burst has 1 to {_MAX_BULLETS} bullets, of 0 damage or more.")
        self._dexterity = number(self._actor, "dexterity")
        self._needs = hit_number(self._level, self._dexterity)
        self._to_hit = prepare(f"d20 <= {self._needs} + @modifier", params)
        gap_to_legs = rules.find("level_2_gap") == "legs"
        self._shares = area_shares(self._level, str(params.find("aim")), gap_to_legs)
        self._rows = tuple(zip(accumulate(self._shares.values()), self._shares, strict=True))
        rounded = math.floor if rules.find("fractions") == "down" else exact
        self._wounds = {area: rounded(self._damage * times) for area, times in MULTIPLIERS.items()}
        self._parts_per_point = math.lcm(*(each.denominator for each in self._wounds.values()))
        self._parts = {
            area: int(each * self._parts_per_point) for area, each in self._wounds.items()
        }
        self._hp = number(self._target, "hp")
        self._lethal_parts = 0 if self._target.out else math.ceil(self._hp * self._parts_per_point)
        self._can_be_incapacitated = bool(
            self._target.value("human") and not self._target.value("incapacitated")
        )

    def notes(self) -> list[str]:
        shares = " · ".join(f"{area} {share}%" for area, share in self._shares.items())
        return [
            f"Level {self._level}, Dexterity {self._dexterity}: hits on 1-{self._needs}",
            shares,
        ]

    def play(self) -> Action[Outcome]:
        """Fire the burst, take its bullets from the gun, and deal its damage."""
        who = self._target.who.id
        yield say_numbers(self._actor, lambda: "; ".join(self.notes()))
        burst: _Burst = yield Repeat(
            self._bullets,
            step=self._fire_bullet,
            start=_Burst(),
            fold=self._add_bullet,
            done=self._is_lethal,
        )
        damage = yield Ruling("Damage", exact(Fraction(burst.parts, self._parts_per_point)))
        killed = yield Ruling("Killed outright", int(burst.head), flag=True)
        if damage or not burst.hit:
            yield Say(
                lambda: f"{show_number(damage)} damage in all" if damage else "Miss", summary=True
            )
        if self._place is not None:
            left = max(0, number(self._gun, "loaded") - self._bullets)
            yield Emit(SetItemValue(self._actor.who.id, "firearms", self._place, "loaded", left))
        effects: list[Effect] = [SetValue(who, "hp", self._hp - damage)] if damage else []
        if killed:
            effects.append(SetCondition(who, Applied("dead")))
        elif burst.vitals and damage < self._hp:
            effects.append(SetCondition(who, Applied("incapacitated")))
        return Outcome(burst.hit, damage, tuple(effects))

    def _training_level(self) -> int:
        """Return the actor's level of training with this gun, which is 1 without any."""
        name = self._gun.name.casefold()
        trained = (each for each in self._actor.items("training") if each.name.casefold() == name)
        return max((int(number(each, "level")) for each in trained), default=1)

    def _fire_bullet(self, place: int) -> Action[str | None]:
        """Roll one bullet. Return the body area that it hits, or None for a miss."""
        # Numbered labels keep each die with its own bullet when an earlier one is corrected.
        which = f"bullet {place}, " if self._bullets > 1 else ""
        shooter = self._actor.who
        hit = yield Roll(f"{which}to hit", self._to_hit, shooter, own=True)
        if not hit:
            return None
        area_roll = Roll(f"{which}body area", prepare("d100"), shooter, own=True)
        area: str = yield Retry(partial(self._roll_area, area_roll))
        wound = "leg_wound" if area == "legs" else None
        if area == "arms":
            side = yield Roll(f"{which}arm (1 is left)", prepare("d2"), shooter, own=True)
            wound = "left_arm" if side == 1 else "right_arm"
        if wound:
            yield Emit(SetCondition(self._target.who.id, Applied(wound)))
        yield Say(
            partial(self._describe_wound, area),
            public_text=partial(self._describe_for_players, area),
        )
        return area

    def _roll_area(self, roll: Roll) -> Action[str | None]:
        area: str | None = yield Lookup(roll, self._rows)
        return area

    def _describe_wound(self, area: str) -> str:
        if area == "head":
            return "Head: killed outright"
        product = f"{show_number(self._damage)} × {show_number(MULTIPLIERS[area])}"
        return f"{area.capitalize()}: {product} = {show_number(self._wounds[area])}"

    def _describe_for_players(self, area: str) -> str:
        """Tell a wound without the damage of an enemy's ammunition."""
        if self._actor.who.open or area == "head":
            return self._describe_wound(area)
        return f"{area.capitalize()}: {show_number(self._wounds[area])}"

    def _add_bullet(self, burst: _Burst, area: str | None) -> _Burst:
        if area is None:
            return burst
        if area == "head":
            return _Burst(burst.parts, hit=True, head=True)
        vitals = burst.vitals or (area == "vitals" and self._can_be_incapacitated)
        return _Burst(burst.parts + self._parts[area], hit=True, vitals=vitals)

    def _is_lethal(self, burst: _Burst) -> bool:
        return burst.head or burst.parts >= self._lethal_parts


class Reload(Rule):
    """The rule of reloading: fill the magazine from the boxes of the gun's ammunition.

    The gun then does the damage of the rounds that were loaded last.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._gun, self._place = _gun(attempt)
        kind = str(self._gun.find("ammunition")).casefold()
        boxes = enumerate(self._actor.items("ammunition"))
        self._boxes = [(place, box) for place, box in boxes if box.name.casefold() == kind]
        self._spare = int(sum(number(box, "rounds") for _, box in self._boxes))

    def notes(self) -> list[str]:
        return [f"{plural(self._spare, 'round')} of {self._gun.find('ammunition')} in reserve"]

    def unmet(self) -> list[str]:
        if self._spare:
            return []
        return [f"{self._actor.name} has no spare {self._gun.find('ammunition')}."]

    def play(self) -> Action[Outcome]:
        """Move rounds from each box in turn, until the magazine is full."""
        if self._place is None:
            return Outcome()
        who = self._actor.who.id
        loaded = number(self._gun, "loaded")
        change_gun = partial(SetItemValue, who, "firearms", self._place)
        effects: list[Effect] = []
        for place, box in self._boxes:
            rounds = number(box, "rounds")
            taken = min(rounds, number(self._gun, "magazine") - loaded)
            if taken > 0:
                loaded += taken
                effects.append(SetItemValue(who, "ammunition", place, "rounds", rounds - taken))
                effects += [
                    change_gun("loaded", loaded),
                    change_gun("damage", number(box, "damage")),
                ]
        if not effects:
            yield Say(lambda: "Nothing to load")
        return Outcome(bool(effects), effects=tuple(effects))


class Treat(Rule):
    """The rule of treatment: it ends one wound of someone who is still alive."""

    def __init__(self, attempt: Attempt) -> None:
        self._patient = attempt.cast["target"]
        self._wound = text(attempt.scope, "chosen")
        self._clock = attempt.clock

    def unmet(self) -> list[str]:
        """Object once the patient's time is up: in a fight, the death waits for the GM."""
        due = next(
            (held.due for held in self._patient.applied if held.name == "incapacitated"), None
        )
        if due is None or due > self._clock or self._patient.out:
            return []
        return [f"It is too late: {self._patient.name} has bled to death."]

    def play(self) -> Action[Outcome]:
        treatable = bool(self._patient.value(self._wound)) and not self._patient.out
        treated = yield Ruling("Treated", int(treatable), flag=True)
        if not treated:
            yield Say(lambda: "Nothing comes of it")
            return Outcome(False)
        return Outcome(effects=(ClearCondition(self._patient.who.id, self._wound),))


RULES = {"shoot": Shoot, "reload": Reload, "treat": Treat}
