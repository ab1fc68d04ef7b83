"""Melee, throwing and shooting, and the infection that a zombie's blow can bring."""

from functools import partial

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

_THROWN_GUN = 2  # its own attack is that of its bullets
_BONUS = {"melee": 30, "throw": 20, "shoot": 30}


class OutbreakAttack(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._kind = attempt.action
        self._actor = attempt.actor
        self._target = attempt.cast["target"]
        self._weapon = picked(attempt, "weapon")
        source = (
            (attempt.scope, "weapon_attack")
            if "weapon_attack" in attempt.params
            else (self._weapon, "attack")
        )
        self._attack = number(*source)
        if self._kind == "throw" and text(self._weapon, "use") == "firearm":
            self._attack = min(self._attack, _THROWN_GUN)
        self._strength = 0 if self._kind == "shoot" else number(self._actor, "strength")
        self._to_hit = prepare(
            f"d100 <= @actor.perception + {_BONUS[self._kind]} + @modifier", attempt.scope
        )
        self._rounds = self._ammunition()

    def notes(self) -> list[str]:
        left = (
            [f"{self._rounds.name}: {number(self._rounds, 'quantity')} left"]
            if self._rounds
            else []
        )
        reach = [f"Throwing range {self._actor.value('throw_range')}"] * (self._kind == "throw")
        return [f"Damage {self._sum()}", *left, *reach]

    def play(self) -> Action[Outcome]:
        actor = self._actor
        target = self._target
        hit = yield Roll("to hit", self._to_hit, actor.who, own=True)
        damage: Number = yield Ruling("Damage", max(0, self._strength + self._attack) if hit else 0)
        if hit:
            yield say_numbers(actor, lambda: f"Damage: {self._sum()}")
        yield Say(lambda: f"Hit for {show_number(damage)} damage" if hit or damage else "Miss")
        yield from self._spend()
        if not damage:
            return Outcome(bool(hit))
        left = number(target, "hp") - damage
        effects: list[Effect] = [SetValue(target.who.key, "hp", left)]
        kinds = text(actor, "kind"), text(target, "kind")
        if kinds == ("zombie", "human") and left > 0:
            effects += (yield from resist_infection(target, 0)).effects
        elif kinds == ("human", "zombie") and left <= 0 and not target.out:
            effects.append(kill := SetValue(actor.who.key, "kills", number(actor, "kills") + 1))
            if (level := number(kill.apply(actor), "level")) > number(actor, "level"):
                gains = "10 stat points" + " and may take a virtue with a vice" * (level % 5 == 0)
                news = f"{actor.name} reaches level {level}, gains {gains}"
                yield say_numbers(actor, lambda: news)
        return Outcome(True, damage, tuple(effects))

    def _sum(self) -> str:
        weapon = f"{show_number(self._attack)} {self._weapon.name}"
        if self._kind == "shoot":
            return weapon
        return (
            f"{self._strength} Strength + {weapon} = {show_number(self._strength + self._attack)}"
        )

    def _ammunition(self) -> Values | None:
        name = text(self._weapon, "ammunition").casefold() if self._kind == "shoot" else ""
        return next(
            (item for item in self._actor.items("items") if name and item.name.casefold() == name),
            None,
        )

    def _spend(self) -> Action[None]:
        if self._rounds:
            yield use_one(self._actor, self._rounds)
        elif self._kind == "throw" and self._weapon in self._actor.items("items"):
            yield use_one(self._actor, self._weapon)
            lying = {"items": [{**self._weapon.stored, "quantity": 1}], "protection": "none"}
            yield Emit(Spawn(self._target.who.key, "Stash", name=self._weapon.name, values=lying))

    def unmet(self) -> list[str]:
        needs = text(self._weapon, "ammunition") if self._kind == "shoot" else ""
        has = self._rounds is not None and number(self._rounds, "quantity") > 0
        return [f"{self._actor.name} has no {needs}."] if needs and not has else []


def resist_infection(victim: Sheet, modifier: Number) -> Action[Outcome]:
    """Succeeds if the victim stays clean. A modifier above 0 helps."""
    rare = victim.game.rules.find("infection") == "rare"
    test = f"d100 > {5 - modifier}" if rare else f"d100 <= {5 + modifier}"
    passed = yield Roll("infection test", prepare(test), victim.who, own=True)
    clean = yield Ruling("Resists infection", passed, flag=True)
    yield Say(
        partial("{} {} the infection test".format, victim.name, "passes" if clean else "fails")
    )
    fresh = not clean and not victim.value("infected")
    return Outcome(bool(clean), 0, (SetCondition(victim.who.key, Applied("infected")),) * fresh)
