"""An attack: margin, parry or hit, daze, location, armour, damage and critical."""

from dataclasses import dataclass, field
from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Effect,
    Lookup,
    Outcome,
    Roll,
    Rule,
    Ruling,
    Say,
    SetCondition,
    SetValue,
)
from rules.dice.prepare import prepare
from rules.numbers import Number, show_number
from rules.sheets.sheet import Applied, Sheet
from rules.systems.abde.luck import CRITICAL, FAILURE, FUMBLE, SUCCESS, Luck, d20, faces
from rules.systems.abde.tables import ARMOUR, ARMOURS, LOCATIONS, effect_dice, location_rows
from rules.systems.toolkit import number, picked, set_items, text

_PARRY = "Parry"
_BANDS = {FUMBLE: "Fumble", FAILURE: "Miss", SUCCESS: "Hit", CRITICAL: "Heavy hit"}
_STEPS = {band: step for step, band in _BANDS.items()} | {_PARRY: FAILURE}
_BETTER = {FAILURE: "no fumble", SUCCESS: "hit", CRITICAL: "heavy hit"}
_WORSE = {FUMBLE: "they fumble", FAILURE: "parry", SUCCESS: "only a hit"}

Parts = list[tuple[Number, str]]


def band(defence: Number, margin: Number) -> str:
    if margin >= 0:
        return _BANDS[CRITICAL if margin >= 10 else SUCCESS]
    return _PARRY if margin >= -defence else _BANDS[FUMBLE if margin <= -10 else FAILURE]


@dataclass(frozen=True)
class _Spot:
    """Locations that take as many dice are one branch of the odds."""

    dice: int
    name: str = field(compare=False)
    why: Parts = field(compare=False)


class AbdeAttack(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._actor = attempt.actor
        scope = attempt.scope
        self._weapon = picked(attempt, "weapon")
        self._bcs = number(scope, "bcs")
        self._target = defender = attempt.cast["target"]
        for param, key in (("defender_bcs", "parry_bcs"), ("pdb", "pdb")):
            if param in attempt.params:
                defender = defender.with_value(key, attempt.params[param])
        self._defender = defender
        self._defence = number(defender, "ocd")
        self._needs = self._bcs + number(scope, "modifier") - self._defence
        roll = d20("to hit", self._actor, f"to hit, needs {show_number(self._needs)}", own=False)
        self._to_hit = Lookup(roll, faces(self._needs, partial(band, self._defence)))
        spots = tuple((highest, self._spot(key)) for highest, key in location_rows(defender.game))
        self._locate = Lookup(Roll("location", prepare("d100 [location]"), roll.who, True), spots)

    def notes(self) -> list[str]:
        dice = sorted({max(0, spot.dice) for _, spot in self._locate.rows})
        span = f"{dice[0]}d6" + f" to {dice[-1]}d6" * (len(dice) > 1)
        return [
            f"{self._reckoning()}: hits on {show_number(self._needs)} or under",
            f"Damage {span}",
        ]

    def play(self) -> Action[Outcome]:
        actor = self._actor
        target = self._target
        luck = Luck()
        thrown = yield self._to_hit
        die = self._needs - thrown.margin
        yield Say(lambda: f"Margin: {self._reckoning()} − {die} = {thrown.margin}", secret=True)
        margin = -1 if thrown.result == _PARRY else thrown.margin  # a parry is a plain failure
        swayed = yield from luck.sway("to hit", margin, actor, _BETTER, target, _WORSE)
        result = band(self._defence, swayed) if swayed > -10 else _BANDS[FUMBLE]
        step = _STEPS[result]
        yield Say(lambda: f"{target.name} parries" if result == _PARRY else result, summary=True)
        yield from self._wield()
        effects: list[Effect] = []
        if result == _PARRY and _ripostes(target):
            effects.append(SetCondition(target.who.key, Applied("riposte")))
        rattled = {FUMBLE: actor, CRITICAL: target}.get(step)
        if rattled and not rattled.stopped_by:
            shaken_off = yield from luck.save(rattled, "health", "not dazed")
            effects += [SetCondition(rattled.who.key, Applied("dazed"))] * (not shaken_off)
        damage = (yield from self._strike(luck, effects)) if step >= SUCCESS else 0
        return Outcome(step >= SUCCESS, damage, (*effects, *luck.effects()), result)

    def _reckoning(self) -> str:
        parts = " + ".join(f"{self._defender.value(k)} {k.upper()}" for k in ("cda", "cps", "pdb"))
        modifier = number(self._attempt.scope, "modifier")
        extra = f" {'+' if modifier > 0 else '−'} {abs(modifier)}" * bool(modifier)
        return f"{self._bcs} BCS{extra} − {self._defence} OCD ({parts})"

    def _spot(self, key: str) -> _Spot:
        scope = self._attempt.scope
        params = self._attempt.params
        target = self._target
        worn = "none" if target.value("armour_off") else text(target, key)
        armour = params.get("armour", worn)
        kind = text(scope, "type")
        base = text(self._actor.game.rules, "damage_base")
        # A BCS that is simply given says nothing of how it was come by.
        untrained = scope.find("untrained") and ("untrained" in params or "bcs" not in params)
        bare = "no armour" if armour == "none" else armour.replace("_", " ")
        modifiers = (
            (1, "BCS over 16", self._bcs > 16),
            (1, "two-handed", scope.find("two_handed")),
            (-2, "too weak", scope.find("too_weak")),
            (-1, "untrained", kind == "physical" and untrained),
        )
        why: Parts = [
            (number(self._actor, base), base.upper()),
            (ARMOUR[kind][ARMOURS.index(armour)], f"{kind} against {bare}"),
            *((dice, name) for dice, name, applies in modifiers if applies),
        ]
        return _Spot(int(sum(dice for dice, _ in why)), LOCATIONS[key], why)

    def _wield(self) -> Action[None]:
        weapon = self._weapon
        weapons = self._actor.items("weapons")
        if weapon in weapons and (weapon.value("load") or not weapon.value("in_hand")):
            shot = {"loaded": False} if weapon.value("load") else {}
            items = (
                {**each.stored, "in_hand": each is weapon, **(shot if each is weapon else {})}
                for each in weapons
            )
            yield set_items(self._actor, "weapons", items)

    def _strike(self, luck: Luck, effects: list[Effect]) -> Action[Number]:
        actor = self._actor
        target = self._target
        spot: _Spot = yield self._locate
        yield Say(lambda: f"Dice: {_added(spot.why)} = {max(0, spot.dice)}d6", secret=True)
        rolled = yield Roll("damage", effect_dice(spot.dice), actor.who, own=True)
        damage: Number = yield Ruling("Damage", rolled)
        yield Say(lambda: f"{show_number(damage)} damage to the {spot.name.lower()}", summary=True)
        left = number(target, "hp") - damage
        effects.append(SetValue(target.who.key, "hp", left))
        if damage > 0 and 2 * damage >= number(target, "max_hp"):
            yield Say(lambda: f"Critical damage to the {spot.name.lower()}", summary=True)
            wounds = [dict(each.stored) for each in target.items("wounds")]
            yield set_items(target, "wounds", [*wounds, {"name": spot.name, "damage": int(damage)}])
            if left > 0 and not target.stopped_by:
                stands = yield from luck.save(target, "system_shock", "stays up")
                effects += [SetCondition(target.who.key, Applied("unconscious"))] * (not stands)
        return damage


def _ripostes(sheet: Sheet) -> bool:
    able = not sheet.stopped_by and not sheet.value("dazed")
    return able and any(each.value("ripostes") for each in sheet.items("weapons"))


def _added(parts: Parts) -> str:
    (first, name), *rest = parts
    return f"{first} {name}" + "".join(
        f" {'−' if n < 0 else '+'} {abs(n)} {why}" for n, why in rest
    )
