"""An attack with a weapon: its margin, a parry or a hit, and a daze."""

from functools import lru_cache, partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Effect, Lookup, Outcome, Rule, Say, SetCondition
from rules.numbers import Number, show_number
from rules.sheets.applied import Applied
from rules.sheets.lazy import lazy
from rules.sheets.sheet import Sheet
from rules.systems.abde.hits import Hit, skill_bonus
from rules.systems.abde.luck import (
    CRITICAL,
    FAILURE,
    FUMBLE,
    SUCCESS,
    Luck,
    Thrown,
    d20,
    face_rows,
    grade,
)
from rules.systems.toolkit import number, picked, set_items, text

_PARRY = "Parry"
_BANDS = {FUMBLE: "Fumble", FAILURE: "Miss", SUCCESS: "Hit", CRITICAL: "Heavy hit"}
_GRADE_OF_BAND = {band: rank for rank, band in _BANDS.items()} | {_PARRY: FAILURE}
_BETTER = {FAILURE: "no fumble", SUCCESS: "hit", CRITICAL: "heavy hit"}
_WORSE = {FUMBLE: "they fumble", SUCCESS: "only a hit"}


def _band(defence: Number, can_parry: bool, margin: Number) -> str:
    """Return what an attack's margin comes to.

    A miss by no more than the defence is a parry, or a plain miss at one who cannot act.
    """
    if -defence <= margin < 0:
        return _PARRY if can_parry else _BANDS[FAILURE]
    return _BANDS[grade(margin)]


@lru_cache(maxsize=512)
def _to_hit_rows(needs: Number, defence: Number, can_parry: bool) -> tuple[tuple[int, Thrown], ...]:
    return face_rows(needs, partial(_band, defence, can_parry))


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
        can_parry = not self._target.stopped_by
        self._band = partial(_band, self._defence, can_parry)
        self._to_hit = Lookup(roll, _to_hit_rows(self._needs, self._defence, can_parry))

    def notes(self) -> list[str]:
        """Return the number to hit with its sum, and the range of damage dice."""
        return [
            f"{self._explain_to_hit()}: hits on {show_number(self._needs)} or under",
            self._hit.note(),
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
        # For luck a parry is a plain failure, however wide its margin.
        margin = -1 if -self._defence <= thrown.margin < 0 else thrown.margin
        worse = _WORSE | {FAILURE: self._band(-1).lower()}
        swayed = yield from luck.sway("to hit", margin, actor, _BETTER, target, worse)
        result = self._band(swayed) if swayed > -10 else _BANDS[FUMBLE]
        result_grade = _GRADE_OF_BAND[result]
        is_shot = self._weapon.value("missile")
        parries = "avoids the shot" if is_shot else "parries"
        yield Say(lambda: f"{target.name} {parries}" if result == _PARRY else result, summary=True)
        yield from self._wield()
        effects: list[Effect] = []
        if result == _PARRY and not is_shot and _can_riposte(target):
            rounds = None if self._attempt.fighting else 1  # in a fight, the next action ends it
            effects.append(SetCondition(target.who.id, Applied("riposte", rounds)))
        rattled = {FUMBLE: actor, CRITICAL: target}.get(result_grade)
        if rattled and not rattled.stopped_by:
            shaken_off = yield from luck.save(rattled, "health", "not dazed")
            if not shaken_off:
                effects.append(SetCondition(rattled.who.id, Applied("dazed")))
        hit = result_grade >= SUCCESS
        damage: Number = 0
        if hit:
            damage = yield from self._hit.land(luck, effects)
        return Outcome(hit, damage, (*effects, *luck.effects()), result)

    def _explain_to_hit(self) -> str:
        """Return the sum that gives the number to hit, in words."""
        defences = (f"{self._defender.value(key)} {key.upper()}" for key in ("cda", "cps", "pdb"))
        attack = f"{self._bcs} BCS"
        modifier = number(self._attempt.scope, "modifier")
        if modifier:
            attack += f" {'+' if modifier > 0 else '−'} {abs(modifier)}"
        return f"{attack} − {self._defence} OCD ({' + '.join(defences)})"

    @lazy
    def _hit(self) -> Hit:
        """What a hit would do, from the attacker and the weapon."""
        scope = self._attempt.scope
        params = self._attempt.params
        kind = text(scope, "type")
        base_key = text(self._actor.game.rules, "damage_base")
        base = number(self._actor, base_key), base_key.upper()
        # A BCS that is simply given says nothing of how it was come by.
        untrained = scope.find("untrained") and ("untrained" in params or "bcs" not in params)
        of_weapon = (
            (1, "two-handed", scope.find("two_handed")),
            (-2, "too weak", scope.find("too_weak")),
            (-1, "untrained", kind == "physical" and untrained),
        )
        modifiers = skill_bonus(self._bcs)
        modifiers += [(dice, name) for dice, name, applies in of_weapon if applies]
        return Hit(self._actor, self._target, kind, base, modifiers, params.get("armour", ""))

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


def _can_riposte(sheet: Sheet) -> bool:
    """Return whether someone who has parried may strike back."""
    has_skill = any(each.value("ripostes") for each in sheet.items("weapons"))
    return has_skill and not sheet.value("dazed")
