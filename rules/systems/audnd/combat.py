"""One side's attack with no reply, and the grenade."""

from functools import cached_property, lru_cache, partial

from rules.actions.attempt import Attempt
from rules.actions.fates import about, fared
from rules.actions.requests import (
    Action,
    Emit,
    Fate,
    Outcome,
    Roll,
    Rule,
    Ruling,
    Say,
    SetItemValue,
)
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.dice.values import Named
from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.systems.audnd.blows import Blows, chance_roll
from rules.systems.audnd.fighter import (
    GUNS,
    UNARMED,
    Parts,
    as_notation,
    cannot_use,
    carried,
    headshot_chance,
    hit_parts,
    is_held_by_another,
    sensed_by,
    total,
)
from rules.systems.toolkit import number, text, use_one


@lru_cache(maxsize=256)
def _roll_under(parts: str, modifier: Number) -> Node:
    return prepare(f"d100 <= {parts} + @modifier", Named({"modifier": modifier}))


class AudndAttack(Rule):
    """The rule of an attack that gets no reply: a d100 against the chance to hit.

    It also plays a grapple and a syringe, which are unarmed attacks with another end. Against a
    target who suspects nothing, a blow always hits, and a gun at point-blank range kills.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._actor = attempt.actor
        self._target = attempt.cast["target"]
        scope = attempt.scope
        self._weapon = text(scope, "weapon") if attempt.action == "attack" else attempt.action
        awareness = text(scope, "awareness")
        self._scent = ""
        if awareness == "unsuspecting":
            self._scent = sensed_by(self._target, self._actor, attempt.clock)
        self._awareness = "alert" if self._scent else awareness
        surprised = self._awareness == "unsuspecting"
        gun = self._weapon in GUNS
        self._executes = gun and surprised and bool(scope.find("point_blank"))
        held_by_another = is_held_by_another(self._target, self._actor)
        open_to_needle = self._weapon == "syringe" and (
            self._awareness != "alert" or held_by_another
        )
        self._certain = bool(self._executes or (surprised and not gun) or open_to_needle)

    @cached_property
    def _parts(self) -> Parts:
        return hit_parts(self._actor, self._target, self._weapon, self._awareness)

    @cached_property
    def _to_hit(self) -> Node:
        return _roll_under(as_notation(self._parts), number(self._attempt.scope, "modifier"))

    def notes(self) -> list[str]:
        """Return the chances of a hit and a headshot, after any scent that spoils a surprise."""
        if self._executes:
            return ["Point-blank: kills with no roll"]
        notes = []
        if self._scent:
            notes.append(f"{self._target.name} smells it coming ({self._scent.replace('_', ' ')})")
        if self._certain:
            chances = "Always hits"
        else:
            chances = f"Hits on {show_number(total(self._parts))} or under"
        if self._attempt.action == "attack":
            chances += f" · headshot {headshot_chance(self._actor, self._weapon, self._awareness)}%"
        return [*notes, chances]

    def unmet(self) -> list[str]:
        """Return whether the target is out of reach, and why the weapon cannot be used."""
        attempt = self._attempt
        reasons = []
        if self._weapon not in GUNS and attempt.distance > 1:
            reasons.append(f"{self._target.name} is {attempt.distance} cells away, out of reach.")
        opponents = attempt.engaged
        if self._awareness == "unsuspecting" and attempt.distance <= 1:
            opponents -= 1  # one who has not noticed the attacker is not in melee with them
        return reasons + cannot_use(self._actor, self._weapon, engaged=opponents > 0)

    def play(self) -> Action[Outcome]:
        """Roll to hit unless that is certain, then play what the weapon does."""
        actor = self._actor
        target = self._target
        weapon = self._weapon
        blows = Blows(self._attempt)
        hit = self._certain
        if not hit:
            rolled = yield Roll("to hit", self._to_hit, actor.who, own=True)
            hit = bool(rolled)
        damage: Number = 0
        blows.record_attack(actor, target, hit)
        if weapon not in GUNS:
            blows.take_off(actor, "disengaged")
        if weapon not in (*UNARMED, "grapple"):
            yield from self._wield(blows)
        if weapon == "grapple":
            yield from blows.grapple(actor, target, hit)
        elif not hit:
            yield Say(lambda: "Miss")
            damage = yield Ruling(f"{actor.name}’s damage", 0)
            yield from blows.wound(actor, target, damage)
        elif weapon == "syringe":
            yield from blows.inject(actor, target)
        elif self._executes:
            yield from blows.kill(actor, target, headshot=True)
        else:
            damage = yield from blows.damage(actor, target, weapon, self._awareness)
        return blows.outcome(hit, damage)

    def _wield(self, blows: Blows) -> Action[None]:
        """Put the weapon in the actor's hand, if they carry it, and take a shot out of a gun."""
        actor = self._actor
        item = carried(actor, self._weapon)
        if not item:
            return
        blows.set(actor, in_hand=self._weapon)
        if self._weapon in GUNS:
            place = actor.items("items").index(item)
            left = max(0, number(item, "loaded") - 1)
            yield Emit(SetItemValue(actor.who.id, "items", place, "loaded", left))


def grenade(attempt: Attempt) -> Action[Outcome]:
    """Throw a grenade: for each one in the blast, roll to knock them down and to kill them."""
    actor = attempt.actor
    blows = Blows(attempt)
    any_felled = False
    bonus = number(attempt.scope, "modifier")
    if thrown := carried(actor, "grenade"):
        yield use_one(actor, thrown)

    def strike(victim: Sheet) -> Action[bool]:
        knocked = yield chance_roll(f"knock down {victim.name}", 50 + bonus, actor)
        killed = yield chance_roll(f"kill {victim.name}", 10 + bonus, actor)
        if knocked:
            yield Say(partial("{} is knocked down".format, victim.name))
            blows.lose_actions(victim, 1)
        if killed:
            yield from blows.kill(actor, victim, headshot=False)
        return bool(knocked or killed)

    for victim in attempt.victims:
        is_felled = yield from about(victim.who, strike(victim))
        verdict = "falls" if is_felled else "stands"
        yield fared(victim.who, Fate(victim.name, verdict, escapes=not is_felled))
        any_felled = any_felled or is_felled
    if not any_felled:
        yield Say(lambda: "Nobody falls")
    return blows.outcome(any_felled)
