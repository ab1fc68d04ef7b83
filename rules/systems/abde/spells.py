"""Casting a spell."""

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Effect, Outcome, Roll, Rule, Ruling, Say
from rules.numbers import Number, show_number
from rules.systems.abde.healing import heal
from rules.systems.abde.hits import Hit, skill_bonus
from rules.systems.abde.luck import FAILURE, GRADES, SUCCESS, Luck, grade, roll_against
from rules.systems.abde.tables import effect_dice
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, picked, text


class Cast(Rule):
    """The rule of a spell: a test of its skill, which spends energy whether it works or not.

    One that harms is an energy attack, whose dice start from its level. Any other rolls a d6 a
    level, for healing or for the GM to interpret.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._spell = picked(attempt, "spell")
        self._level = int(number(self._spell, "level"))
        self._does = text(self._spell, "does")
        self._victim = attempt.target if self._does == "damage" else None
        self._hit = None
        if self._victim:
            bonus = skill_bonus(number(self._spell, "bcs"))
            self._hit = Hit(attempt.actor, self._victim, "energy", (self._level, "levels"), bonus)

    def notes(self) -> list[str]:
        return [self._hit.note()] if self._hit else []

    def play(self) -> Action[Outcome]:
        """Test the spell, and roll what it does. Its victim may use luck to make it fail."""
        actor = self._attempt.actor
        spell = self._spell
        luck = Luck()
        ledger = Ledger(self._attempt.cast.values())
        value = number(spell, "bcs") + number(self._attempt.scope, "modifier")
        die = yield roll_against(actor, spell.name, value)
        margin = yield from luck.sway(
            "spell", value - die, actor, {SUCCESS: "it works"}, self._victim, {FAILURE: "it fails"}
        )
        yield Say(lambda: GRADES[grade(margin)])
        ledger.set(actor, energy=max(0, number(actor, "energy") - number(spell, "energy")))
        works = margin >= 0
        harm: list[Effect] = []
        damage: Number = 0
        if works and self._hit:
            damage = yield from self._hit.land(luck, harm)
        elif works:
            yield from self._roll_effect(ledger)
        return Outcome(works, damage, (*ledger.outcome().effects, *harm, *luck.effects()))

    def _roll_effect(self, ledger: Ledger) -> Action[None]:
        rolled = yield Roll("effect", effect_dice(self._level), self._attempt.actor.who, own=True)
        effect = yield Ruling("Effect", rolled)
        yield Say(lambda: f"An effect of {show_number(effect)}")
        if self._does == "healing":
            heal(ledger, self._attempt.target or self._attempt.actor, effect)
