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
from rules.numbers import Number, listed, show_number
from rules.sheets.sheet import Applied, Sheet
from rules.sheets.values import Values
from rules.systems.toolkit import number, picked, say_numbers, text, use_one

_THROWN_GUN_ATTACK = 2  # its own attack is that of its bullets
_MARGIN_PER_TARGET = 20
_D100 = prepare("d100")
_TO_HIT_BONUS = {"melee": 30, "throw": 20, "shoot": 30}


class OutbreakAttack(Rule):
    """The rule of melee, throwing and shooting: a d100 against Perception plus a bonus.

    Damage is not rolled. It is the weapon's attack, plus Strength unless it is a shot. A good roll
    with some weapons also strikes others of the target's kind beside it. A zombie's blow may
    infect, and a human's kills count towards levels.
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
        self._strength = 0 if self._kind == "shoot" else number(self._actor, "strength")
        self._most_targets = number(self._weapon, "targets")
        if self._kind == "throw" and text(self._weapon, "use") == "firearm":
            self._attack = min(self._attack, _THROWN_GUN_ATTACK)
            self._most_targets = 1
        kind = text(self._target, "kind")
        self._neighbours = [each for each in attempt.others if text(each, "kind") == kind]
        self._bonus = _TO_HIT_BONUS[self._kind]
        self._modifier = number(attempt.scope, "modifier")
        self._to_hit = prepare(
            f"d100 <= @actor.perception + {self._bonus} + @modifier", attempt.scope
        )
        self._rounds = self._find_ammunition()

    def notes(self) -> list[str]:
        notes = [f"Damage {self._explain_damage()}"]
        if self._rounds:
            notes.append(f"{self._rounds.name}: {number(self._rounds, 'quantity')} left")
        if self._kind == "throw":
            notes.append(f"Throwing range {self._actor.value('throw_range')}")
        if self._most_targets > 1:
            names = listed([each.name for each in self._neighbours]) or "nobody"
            notes.append(f"One more target for each full {_MARGIN_PER_TARGET} under: {names}")
        return notes

    def play(self) -> Action[Outcome]:
        """Roll to hit, use up what was fired or thrown, and deal the damage."""
        actor = self._actor
        hit = yield from self._roll_targets_hit()
        damage: Number = yield Ruling("Damage", max(0, self._strength + self._attack) if hit else 0)
        if hit:
            yield say_numbers(actor, lambda: f"Damage: {self._explain_damage()}")
        yield Say(lambda: f"Hit for {show_number(damage)} damage" if hit or damage else "Miss")
        yield from self._use_up()
        if not damage:
            return Outcome(bool(hit))
        struck = [self._target, *self._neighbours[: max(0, hit - 1)]]
        effects = yield from self._wound(struck, damage)
        return Outcome(True, damage, effects)

    def _roll_targets_hit(self) -> Action[int]:
        """Roll to hit, and return how many targets the roll is good for."""
        actor = self._actor
        if self._most_targets <= 1:
            return int((yield Roll("to hit", self._to_hit, actor.who, own=True)))
        die = yield Roll("to hit", _D100, actor.who, own=True)
        perception = number(actor, "perception")
        chance = perception + self._bonus + self._modifier
        margin = chance - die

        def working() -> str:
            terms = f"{perception} Perception + {self._bonus}"
            if self._modifier:
                terms += f" {'+' if self._modifier > 0 else '-'} {abs(self._modifier)}"
            side = "over" if margin < 0 else "under"
            return f"Chance: {terms} = {chance}. The roll is {abs(margin)} {side}"

        yield say_numbers(actor, working)
        if margin < 0:
            return 0
        return int(min(self._most_targets, 1 + margin // _MARGIN_PER_TARGET))

    def _wound(self, struck: list[Sheet], damage: Number) -> Action[tuple[Effect, ...]]:
        """Return the effects of the damage on each who is struck, with infections and kills."""
        effects: list[Effect] = []
        kills = 0
        for victim in struck:
            if victim is not self._target:
                yield Say(partial("It also hits {}".format, victim.name))
            left = number(victim, "hp") - damage
            effects.append(SetValue(victim.who.id, "hp", left))
            if victim.out:
                continue
            kinds = text(self._actor, "kind"), text(victim, "kind")
            if kinds == ("zombie", "human") and self._kind == "melee":
                infection = yield from resist_infection(victim, 0)
                effects += infection.effects
            elif kinds == ("human", "zombie") and left <= 0:
                kills += 1
        if kills:
            effects.append((yield from _count_kills(self._actor, kills)))
        return tuple(effects)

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
            yield Emit(SetValue(self._actor.who.id, "has_played", 1))
            lying = {"items": [{**self._weapon.stored, "quantity": 1}], "protection": "none"}
            yield Emit(Spawn(self._target.who.id, "Stash", name=self._weapon.name, values=lying))

    def unmet(self) -> list[str]:
        needs = text(self._weapon, "ammunition") if self._kind == "shoot" else ""
        has = self._rounds is not None and number(self._rounds, "quantity") > 0
        return [f"{self._actor.name} has no {needs}."] if needs and not has else []


def _count_kills(killer: Sheet, kills: int) -> Action[SetValue]:
    """Return the effect that adds to someone's kills, and announce any level it brings."""
    kill = SetValue(killer.who.id, "kills", number(killer, "kills") + kills)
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
