"""One side's attack with no reply, and the grenade."""

from functools import cached_property, lru_cache, partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Outcome, Roll, Rule, Ruling, Say, SetItemValue
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.numbers import Number, show_number
from rules.sheets.tables import Named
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
    sensed_by,
    total,
)
from rules.systems.toolkit import number, text, use_one


def blows_for(attempt: Attempt) -> Blows:
    blows = Blows(attempt.cast.values())
    blows.clock = attempt.clock
    return blows


@lru_cache(maxsize=256)
def _roll_under(parts: str, modifier: Number) -> Node:
    return prepare(f"d100 <= {parts} + @modifier", Named({"modifier": modifier}))


class AudndAttack(Rule):
    """Also a grapple and a syringe, which are unarmed attacks with another end."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._actor = attempt.actor
        self._target = attempt.cast["target"]
        scope = attempt.scope
        self._weapon = text(scope, "weapon") if attempt.action == "attack" else attempt.action
        wanted = text(scope, "awareness")
        self._scent = (
            sensed_by(self._target, self._actor, attempt.clock) if wanted == "unsuspecting" else ""
        )
        self._awareness = "alert" if self._scent else wanted
        surprised = self._awareness == "unsuspecting"
        gun = self._weapon in GUNS
        self._executes = gun and surprised and bool(scope.find("point_blank"))
        held_by_another = (
            self._target.value("grappled") and text(self._target, "grip_by") != self._actor.who.key
        )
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
        notes = [f"{self._target.name} smells it coming ({self._scent.replace('_', ' ')})"] * bool(
            self._scent
        )
        if self._executes:
            return ["Point-blank: kills with no roll"]
        notes.append(
            "Always hits"
            if self._certain
            else f"Hits on {show_number(total(self._parts))} or under"
        )
        if self._attempt.action == "attack":
            notes[-1] += (
                f" · headshot {headshot_chance(self._actor, self._weapon, self._awareness)}%"
            )
        return notes

    def unmet(self) -> list[str]:
        attempt = self._attempt
        far = self._weapon not in GUNS and attempt.distance > 1
        reach = [f"{self._target.name} is {attempt.distance} cells away, out of reach."] * far
        # One who has not noticed the attacker is not in melee with them.
        engaged = attempt.engaged - (self._awareness == "unsuspecting" and attempt.distance <= 1)
        return reach + cannot_use(self._actor, self._weapon, engaged > 0)

    def play(self) -> Action[Outcome]:
        actor = self._actor
        target = self._target
        weapon = self._weapon
        blows = blows_for(self._attempt)
        hit = self._certain or bool((yield Roll("to hit", self._to_hit, actor.who, own=True)))
        damage: Number = 0
        blows.tried(actor, target, hit)
        if weapon not in (*UNARMED, "grapple") and (item := carried(actor, weapon)):
            blows.set(actor, in_hand=weapon)
            if weapon in GUNS:
                place = actor.items("items").index(item)
                left = max(0, number(item, "loaded") - 1)
                yield Emit(SetItemValue(actor.who.key, "items", place, "loaded", left))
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


def grenade(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    blows = blows_for(attempt)
    any_felled = False
    bonus = number(attempt.scope, "modifier")
    if thrown := carried(actor, "grenade"):
        yield use_one(actor, thrown)
    for zombie in (attempt.cast["target"], *attempt.others):
        knocked = yield chance_roll(f"knock down {zombie.name}", 50 + bonus, actor)
        killed = yield chance_roll(f"kill {zombie.name}", 10 + bonus, actor)
        if knocked:
            yield Say(partial("{} is knocked down".format, zombie.name))
            blows.lose_actions(zombie, 1)
        if killed:
            yield from blows.kill(actor, zombie, headshot=False)
        any_felled = any_felled or knocked or killed
    if not any_felled:
        yield Say(lambda: "Nobody falls")
    return blows.outcome(any_felled)
