"""Making a character, and what hero points buy."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Choose, Emit, Outcome, Roll, Rule, Say
from rules.dice.prepare import prepare
from rules.errors import Refusal, suggest
from rules.numbers import Number, plural
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.systems.abde.downtime import party_of
from rules.systems.abde.learning import rebased
from rules.systems.abde.tables import written_tables
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, say_numbers, set_items, text
from rules.words import slug

_USUAL_MAXIMUM = 18


def _attributes(sheet: Sheet) -> list[str]:
    return sheet.specs["limits"].fields["attribute"].choices


def random_human(attempt: Attempt) -> Action[Outcome]:
    """Roll a new human's attributes, each on 2d6 + 3."""
    actor = attempt.actor
    ledger = Ledger([attempt.actor])
    for key in _attributes(actor):
        value = yield Roll(actor.label(key), prepare("2d6 + 3"), actor.who, own=True)
        ledger.set(actor, **{key: value})
    ledger.set(actor, rolled=1)
    return ledger.outcome()


class Race(Rule):
    """The rule of taking a race: it caps some attributes, and starts some skills off.

    Its base skills take the place of those of the race before. What was trained is kept.
    """

    def __init__(self, attempt: Attempt) -> None:
        actor = attempt.actor
        self._actor = actor
        spec = actor.specs["skills"]
        self._skills = {slug(each["name"]): Values(spec.fields, each, {}) for each in spec.presets}
        self._skills |= {slug(each.name): each for each in actor.items("skills")}
        self._races = written_tables(actor.game, "races")
        if not self._races:
            raise Refusal("There are no races. Add some under House rules.")
        known = [*self._skills, *_attributes(actor)]
        for name, rows in self._races.items():
            for words, _ in rows:
                if slug(words) not in known:
                    hint = suggest(slug(words), known)
                    raise Refusal(f"In the race {name}, “{words}” is no attribute or skill.{hint}")

    def notes(self) -> list[str]:
        notes = []
        for name, rows in self._races.items():
            traits = (self._describe_trait(words, value) for words, value in rows)
            notes.append(f"{name}: {', '.join(traits)}")
        return notes

    def _describe_trait(self, words: str, value: int) -> str:
        if slug(words) in self._skills:
            return f"{words} {value}"
        return f"{words} at most {value}"

    def play(self) -> Action[Outcome]:
        """Ask which race, and write its limits and skills.

        An attribute that is over its cap is pointed out, and not lowered.
        """
        actor = self._actor
        ledger = Ledger([self._actor])
        name = yield Choose("race", tuple(self._races), actor.who)
        limits = []
        for words, value in self._races[name]:
            key = slug(words)
            if skill := self._skills.get(key):
                yield say_numbers(actor, partial("{} {}".format, skill.name, value))
                continue
            limits.append({"name": actor.label(key), "attribute": key, "most": value})
            if number(actor, key) > value:
                over = partial("{} is over the race’s {}".format, words, value)
                yield Say(over, secret=not actor.who.open, summary=True)
        yield set_items(actor, "limits", limits)
        yield self._change_base_skills(name)
        ledger.set(actor, race=name)
        return ledger.outcome()

    def _change_base_skills(self, race: str) -> Emit:
        """Return the request that swaps the base skills. One that was only a base is dropped."""
        old = self._base_scores(text(self._actor, "race"))
        new = self._base_scores(race)
        items = []
        for skill in dict.fromkeys([*self._actor.items("skills"), *new]):
            if skill not in old and skill not in new:
                items.append(dict(skill.stored))
            elif score := rebased(number(skill, "score"), old.get(skill, 0), new.get(skill, 0)):
                items.append({**skill.stored, "score": stored_number(score)})
        return set_items(self._actor, "skills", items)

    def _base_scores(self, race: str) -> dict[Values, int]:
        """Return a race's base score in each skill that has one. An unknown race has none."""
        rows = {slug(name): rows for name, rows in self._races.items()}.get(slug(race), [])
        return {
            self._skills[slug(words)]: min(value, 100)
            for words, value in rows
            if slug(words) in self._skills
        }


def award(attempt: Attempt) -> Action[Outcome]:
    """Award hero points, which also count as experience. Each hundred of that allows a gift."""
    points = max(0, number(attempt.scope, "points"))
    party = party_of(attempt)
    ledger = Ledger(party)
    for sheet in party:
        before = number(sheet, "experience")
        ledger.add(sheet, "hero_points", points)
        ledger.add(sheet, "experience", points)
        hundreds = (before + points) // 100
        if hundreds > before // 100:
            reminder = "{} has passed {} experience: a god who was served well may give a gift"
            yield Say(
                partial(reminder.format, sheet.name, hundreds * 100), secret=True, summary=True
            )
            ledger.add(sheet, "gifts", hundreds - before // 100)
    return ledger.outcome()


class Improve(Rule):
    """The rule of raising an attribute by one, for four times its value in hero points.

    As a god's gift it costs only its value, and may pass the race's cap by two.
    """

    def __init__(self, attempt: Attempt) -> None:
        actor = attempt.actor
        self._actor = actor
        self._key = text(attempt.scope, "attribute")
        self._gift = bool(attempt.scope.find("gift"))
        self._value = number(actor, self._key)
        self._cost = self._value * (1 if self._gift else 4)
        limits = (each for each in actor.items("limits") if each.value("attribute") == self._key)
        most: Number = min((number(each, "most") for each in limits), default=_USUAL_MAXIMUM)
        self._most = most + 2 if self._gift else most

    def notes(self) -> list[str]:
        cost = plural(int(self._cost), "hero point")
        return [f"{self._actor.label(self._key)} {self._value} → {self._value + 1}, for {cost}"]

    def unmet(self) -> list[str]:
        has = number(self._actor, "hero_points")
        reasons = {
            f"{self._actor.name} has {plural(int(has), 'hero point')}.": has < self._cost,
            f"It cannot pass {self._most}.": self._value >= self._most,
        }
        return [reason for reason, applies in reasons.items() if applies]

    def play(self) -> Action[Outcome]:
        """Raise the attribute, and take the hero points and any gift that it used."""
        actor = self._actor
        ledger = Ledger([self._actor])
        yield say_numbers(actor, lambda: self.notes()[0])
        ledger.add(actor, self._key, 1)
        ledger.set(actor, raised=1, hero_points=max(0, number(actor, "hero_points") - self._cost))
        if self._gift:
            ledger.set(actor, gifts=max(0, number(actor, "gifts") - 1))
        return ledger.outcome()
