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
from rules.systems.abde.luck import CRITICAL, FAILURE, FUMBLE, SUCCESS, Luck, d20, face_rows, grade
from rules.systems.abde.tables import (
    ARMOURS,
    DICE_AGAINST_ARMOUR,
    LOCATIONS,
    effect_dice,
    location_rows,
)
from rules.systems.toolkit import number, picked, set_items, text

_PARRY = "Parry"
_BANDS = {FUMBLE: "Fumble", FAILURE: "Miss", SUCCESS: "Hit", CRITICAL: "Heavy hit"}
_GRADE_OF_BAND = {band: rank for rank, band in _BANDS.items()} | {_PARRY: FAILURE}
_BETTER = {FAILURE: "no fumble", SUCCESS: "hit", CRITICAL: "heavy hit"}
_WORSE = {FUMBLE: "they fumble", FAILURE: "parry", SUCCESS: "only a hit"}

Parts = list[tuple[Number, str]]  # the terms of a sum, each with its reason


def _band(defence: Number, margin: Number) -> str:
    """Return what an attack's margin comes to. A miss by no more than the defence is a parry."""
    if -defence <= margin < 0:
        return _PARRY
    return _BANDS[grade(margin)]


@dataclass(frozen=True)
class _Location:
    """A hit location, with the damage dice that this attack does there.

    Locations that take as many dice are one branch of the odds.
    """

    dice: int
    name: str = field(compare=False)
    why: Parts = field(compare=False)


class AbdeAttack(Rule):
    """The rule of an attack: a d20 against the attacker's BCS less the defender's OCD.

    BCS is the skill as a number to roll under, and OCD the whole defence. A hit rolls a location,
    whose armour changes the number of damage dice. A fumble may daze the attacker, and a heavy hit
    the target.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._actor = attempt.actor
        scope = attempt.scope
        self._weapon = picked(attempt, "weapon")
        self._bcs = number(scope, "bcs")
        self._target = attempt.cast["target"]
        defender = self._target  # with the numbers that were typed over on the card
        for param, key in (("defender_bcs", "parry_bcs"), ("pdb", "pdb")):
            if param in attempt.params:
                defender = defender.with_value(key, attempt.params[param])
        self._defender = defender
        self._defence = number(defender, "ocd")
        self._needs = self._bcs + number(scope, "modifier") - self._defence
        roll = d20("to hit", self._actor, f"to hit, needs {show_number(self._needs)}", own=False)
        self._to_hit = Lookup(roll, face_rows(self._needs, partial(_band, self._defence)))
        locations = tuple(
            (highest, self._location(key)) for highest, key in location_rows(defender.game)
        )
        location_roll = Roll("location", prepare("d100 [location]"), roll.who, own=True)
        self._location_lookup = Lookup(location_roll, locations)

    def notes(self) -> list[str]:
        """Return the number to hit with its sum, and the range of damage dice."""
        dice = sorted({max(0, location.dice) for _, location in self._location_lookup.rows})
        span = f"{dice[0]}d6"
        if len(dice) > 1:
            span += f" to {dice[-1]}d6"
        return [
            f"{self._explain_to_hit()}: hits on {show_number(self._needs)} or under",
            f"Damage {span}",
        ]

    def play(self) -> Action[Outcome]:
        """Roll to hit and offer luck, then settle a riposte, a daze and the damage."""
        actor = self._actor
        target = self._target
        luck = Luck()
        thrown = yield self._to_hit
        die = self._needs - thrown.margin
        yield Say(
            lambda: f"Margin: {self._explain_to_hit()} − {die} = {thrown.margin}", secret=True
        )
        margin = -1 if thrown.result == _PARRY else thrown.margin  # a parry is a plain failure
        swayed = yield from luck.sway("to hit", margin, actor, _BETTER, target, _WORSE)
        result = _band(self._defence, swayed) if swayed > -10 else _BANDS[FUMBLE]
        result_grade = _GRADE_OF_BAND[result]
        yield Say(lambda: f"{target.name} parries" if result == _PARRY else result, summary=True)
        yield from self._wield()
        effects: list[Effect] = []
        if result == _PARRY and _can_riposte(target):
            effects.append(SetCondition(target.who.id, Applied("riposte")))
        rattled = {FUMBLE: actor, CRITICAL: target}.get(result_grade)
        if rattled and not rattled.stopped_by:
            shaken_off = yield from luck.save(rattled, "health", "not dazed")
            if not shaken_off:
                effects.append(SetCondition(rattled.who.id, Applied("dazed")))
        hit = result_grade >= SUCCESS
        damage: Number = 0
        if hit:
            damage = yield from self._strike(luck, effects)
        return Outcome(hit, damage, (*effects, *luck.effects()), result)

    def _explain_to_hit(self) -> str:
        """Return the sum that gives the number to hit, in words."""
        defences = (f"{self._defender.value(key)} {key.upper()}" for key in ("cda", "cps", "pdb"))
        attack = f"{self._bcs} BCS"
        modifier = number(self._attempt.scope, "modifier")
        if modifier:
            attack += f" {'+' if modifier > 0 else '−'} {abs(modifier)}"
        return f"{attack} − {self._defence} OCD ({' + '.join(defences)})"

    def _location(self, key: str) -> _Location:
        """Work out the damage dice at one location, from attacker, weapon and armour."""
        scope = self._attempt.scope
        params = self._attempt.params
        target = self._target
        worn = "none" if target.value("armour_off") else text(target, key)
        armour = params.get("armour", worn)
        kind = text(scope, "type")
        base = text(self._actor.game.rules, "damage_base")
        # A BCS that is simply given says nothing of how it was come by.
        untrained = scope.find("untrained") and ("untrained" in params or "bcs" not in params)
        armour_name = "no armour" if armour == "none" else armour.replace("_", " ")
        modifiers = (
            (1, "BCS over 16", self._bcs > 16),
            (1, "two-handed", scope.find("two_handed")),
            (-2, "too weak", scope.find("too_weak")),
            (-1, "untrained", kind == "physical" and untrained),
        )
        why: Parts = [
            (number(self._actor, base), base.upper()),
            (DICE_AGAINST_ARMOUR[kind][ARMOURS.index(armour)], f"{kind} against {armour_name}"),
            *((dice, name) for dice, name, applies in modifiers if applies),
        ]
        return _Location(int(sum(dice for dice, _ in why)), LOCATIONS[key], why)

    def _wield(self) -> Action[None]:
        """Mark the weapon as the one in hand, and as empty if it is one that is loaded."""
        weapon = self._weapon
        weapons = self._actor.items("weapons")
        if weapon not in weapons or (weapon.value("in_hand") and not weapon.value("load")):
            return
        items = []
        for each in weapons:
            stored = {**each.stored, "in_hand": each is weapon}
            if each is weapon and weapon.value("load"):
                stored["loaded"] = False
            items.append(stored)
        yield set_items(self._actor, "weapons", items)

    def _strike(self, luck: Luck, effects: list[Effect]) -> Action[Number]:
        """Roll a hit's location and damage, add to `effects`, and return the damage.

        Half of the target's full hit points or more is critical: it leaves a wound, and the target
        must pass a test of system shock to stay conscious.
        """
        actor = self._actor
        target = self._target
        location: _Location = yield self._location_lookup
        dice = max(0, location.dice)
        yield Say(lambda: f"Dice: {_show_sum(location.why)} = {dice}d6", secret=True)
        rolled = yield Roll("damage", effect_dice(location.dice), actor.who, own=True)
        damage: Number = yield Ruling("Damage", rolled)
        where = location.name.lower()
        yield Say(lambda: f"{show_number(damage)} damage to the {where}", summary=True)
        left = number(target, "hp") - damage
        effects.append(SetValue(target.who.id, "hp", left))
        if damage > 0 and 2 * damage >= number(target, "max_hp"):
            yield Say(lambda: f"Critical damage to the {where}", summary=True)
            wounds = [dict(each.stored) for each in target.items("wounds")]
            wounds.append({"name": location.name, "damage": int(damage)})
            yield set_items(target, "wounds", wounds)
            if left > 0 and not target.stopped_by:
                stands = yield from luck.save(target, "system_shock", "stays up")
                if not stands:
                    effects.append(SetCondition(target.who.id, Applied("unconscious")))
        return damage


def _can_riposte(sheet: Sheet) -> bool:
    """Return whether someone who has parried may strike back."""
    able = not sheet.stopped_by and not sheet.value("dazed")
    return able and any(each.value("ripostes") for each in sheet.items("weapons"))


def _show_sum(parts: Parts) -> str:
    first, first_reason = parts[0]
    shown = f"{first} {first_reason}"
    for amount, reason in parts[1:]:
        shown += f" {'−' if amount < 0 else '+'} {abs(amount)} {reason}"
    return shown
