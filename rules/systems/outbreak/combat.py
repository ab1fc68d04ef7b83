"""Melee, throwing and shooting, and the infection that a zombie's blow can bring."""

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Effect,
    Emit,
    Outcome,
    Roll,
    Rule,
    Ruling,
    Say,
    SetCondition,
    SetValue,
    Spawn,
)
from rules.dice.prepare import prepare
from rules.numbers import Number, show_number
from rules.sheets.sheet import Applied, Sheet
from rules.sheets.values import Values
from rules.systems.toolkit import number, picked, say_numbers, text, use_one

_THROWN_GUN_ATTACK = 2  # its own attack is that of its bullets
_TO_HIT_BONUS = {"melee": 30, "throw": 20, "shoot": 30}


class OutbreakAttack(Rule):
    """The rule of melee, throwing and shooting: a d100 against Perception plus a bonus.

    Damage is not rolled. It is the weapon's attack, plus Strength unless it is a shot. A zombie's
    blow may infect, and a human's kills count towards levels.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._kind = attempt.action
        self._actor = attempt.actor
        self._target = attempt.cast["target"]
        self._weapon = picked(attempt, "weapon")
        if "weapon_attack" in attempt.params:
            self._attack = number(attempt.scope, "weapon_attack")
        else:
            self._attack = number(self._weapon, "attack")
        if self._kind == "throw" and text(self._weapon, "use") == "firearm":
            self._attack = min(self._attack, _THROWN_GUN_ATTACK)
        self._strength = 0 if self._kind == "shoot" else number(self._actor, "strength")
        self._to_hit = prepare(
            f"d100 <= @actor.perception + {_TO_HIT_BONUS[self._kind]} + @modifier", attempt.scope
        )
        self._rounds = self._find_ammunition()

    def notes(self) -> list[str]:
        notes = [f"Damage {self._explain_damage()}"]
        if self._rounds:
            notes.append(f"{self._rounds.name}: {number(self._rounds, 'quantity')} left")
        if self._kind == "throw":
            notes.append(f"Throwing range {self._actor.value('throw_range')}")
        return notes

    def play(self) -> Action[Outcome]:
        """Roll to hit, use up what was fired or thrown, and deal the damage."""
        actor = self._actor
        target = self._target
        hit = yield Roll("to hit", self._to_hit, actor.who, own=True)
        damage: Number = yield Ruling("Damage", max(0, self._strength + self._attack) if hit else 0)
        if hit:
            yield say_numbers(actor, lambda: f"Damage: {self._explain_damage()}")
        yield Say(lambda: f"Hit for {show_number(damage)} damage" if hit or damage else "Miss")
        yield from self._use_up()
        if not damage:
            return Outcome(bool(hit))
        left = number(target, "hp") - damage
        effects: list[Effect] = [SetValue(target.who.id, "hp", left)]
        kinds = text(actor, "kind"), text(target, "kind")
        if kinds == ("zombie", "human") and left > 0:
            infection = yield from resist_infection(target, 0)
            effects += infection.effects
        elif kinds == ("human", "zombie") and left <= 0 and not target.out:
            kill = yield from _count_kill(actor)
            effects.append(kill)
        return Outcome(True, damage, tuple(effects))

    def _explain_damage(self) -> str:
        weapon = f"{show_number(self._attack)} {self._weapon.name}"
        if self._kind == "shoot":
            return weapon
        total = show_number(self._strength + self._attack)
        return f"{self._strength} Strength + {weapon} = {total}"

    def _find_ammunition(self) -> Values | None:
        """Return the item that a shot uses up, if it needs one and the actor has it."""
        name = text(self._weapon, "ammunition").casefold() if self._kind == "shoot" else ""
        if not name:
            return None
        items = self._actor.items("items")
        return next((item for item in items if item.name.casefold() == name), None)

    def _use_up(self) -> Action[None]:
        """Use up a round, or leave the thrown weapon lying by the target."""
        if self._rounds:
            yield use_one(self._actor, self._rounds)
        elif self._kind == "throw" and self._weapon in self._actor.items("items"):
            yield use_one(self._actor, self._weapon)
            lying = {"items": [{**self._weapon.stored, "quantity": 1}], "protection": "none"}
            yield Emit(Spawn(self._target.who.id, "Stash", name=self._weapon.name, values=lying))

    def unmet(self) -> list[str]:
        needs = text(self._weapon, "ammunition") if self._kind == "shoot" else ""
        has = self._rounds is not None and number(self._rounds, "quantity") > 0
        return [f"{self._actor.name} has no {needs}."] if needs and not has else []


def _count_kill(killer: Sheet) -> Action[SetValue]:
    """Return the effect that adds one to someone's kills, and announce any level it brings."""
    kill = SetValue(killer.who.id, "kills", number(killer, "kills") + 1)
    level = number(kill.apply(killer), "level")
    if level > number(killer, "level"):
        news = f"{killer.name} reaches level {level}, gains 10 stat points"
        if level % 5 == 0:
            news += " and may take a virtue with a vice"
        yield say_numbers(killer, lambda: news)
    return kill


def resist_infection(victim: Sheet, modifier: Number) -> Action[Outcome]:
    """Play the infection test, which succeeds if the victim stays clean.

    A house rule says whether 5 in 100 are infected or 5 in 100 escape. A modifier above 0 helps.
    """
    rare = victim.game.rules.find("infection") == "rare"
    test = f"d100 > {5 - modifier}" if rare else f"d100 <= {5 + modifier}"
    passed = yield Roll("infection test", prepare(test), victim.who, own=True)
    clean = yield Ruling("Resists infection", passed, flag=True)
    yield Say(lambda: f"{victim.name} {'passes' if clean else 'fails'} the infection test")
    if clean or victim.value("infected"):
        return Outcome(bool(clean))
    return Outcome(False, effects=(SetCondition(victim.who.id, Applied("infected")),))
