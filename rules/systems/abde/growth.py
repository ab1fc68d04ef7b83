"""Making a character, and what hero points buy."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.ledger import Ledger
from rules.actions.requests import Action, Choose, Outcome, Roll, Rule, Say
from rules.actions.rule import number, set_items, text
from rules.dice.prepare import prepare
from rules.errors import Refusal, suggest
from rules.fields import stored_number
from rules.numbers import Number, plural
from rules.sheet import Sheet, Values
from rules.systems.abde.harm import party_of
from rules.systems.abde.tables import written_tables
from rules.systems.abde.training import with_skills
from rules.words import slug

_USUAL_MAXIMUM = 18


def _attributes(sheet: Sheet) -> list[str]:
    return sheet.specs["limits"].fields["attribute"].choices


def random_human(attempt: Attempt) -> Action[Outcome]:
    actor, ledger = attempt.actor, Ledger([attempt.actor])
    for key in _attributes(actor):
        value = yield Roll(actor.label(key), prepare("2d6 + 3"), actor.who, own=True)
        ledger.set(actor, **{key: value})
    ledger.set(actor, rolled=1)
    return ledger.outcome()


def race(attempt: Attempt) -> Action[Outcome]:
    actor, ledger = attempt.actor, Ledger([attempt.actor])
    if not (races := written_tables(actor.game, "races")):
        raise Refusal("There are no races. Add some under House rules.")
    name = yield Choose("race", tuple(races), actor.who)
    spec = actor.specs["skills"]
    skills = {slug(each["name"]): Values(spec.fields, each, {}) for each in spec.presets}
    skills |= {slug(each.name): each for each in actor.items("skills")}
    limits, bases = [], {}
    for words, value in races[name]:
        if (key := slug(words)) in _attributes(actor):
            limits.append({"name": actor.label(key), "attribute": key, "most": value})
            if number(actor, key) > value:
                yield Say(partial("{} is over the race’s {}".format, actor.label(key), value))
        elif skill := skills.get(key):
            bases[skill] = {"score": stored_number(max(number(skill, "score"), min(value, 100)))}
            yield Say(partial("{} {}".format, skill.name, value))
        else:
            hint = suggest(key, [*skills, *_attributes(actor)])
            raise Refusal(f"In the race {name}, “{words}” is no attribute or skill.{hint}")
    yield set_items(actor, "limits", limits)
    yield with_skills(actor, bases)
    ledger.set(actor, race=name)
    return ledger.outcome()


def award(attempt: Attempt) -> Action[Outcome]:
    points, party = max(0, number(attempt.scope, "points")), party_of(attempt)
    ledger = Ledger(party)
    for sheet in party:
        before = number(sheet, "experience")
        ledger.add(sheet, "hero_points", points)
        ledger.add(sheet, "experience", points)
        if (hundreds := (before + points) // 100) > before // 100:
            reminder = "{} has passed {} experience: a god who was served well may give a gift"
            yield Say(partial(reminder.format, sheet.name, hundreds * 100))
            ledger.put_on(sheet, "favoured")
    return ledger.outcome()


class Improve(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._actor = actor = attempt.actor
        self._key, self._gift = text(attempt.scope, "attribute"), bool(attempt.scope.find("gift"))
        self._value = number(actor, self._key)
        self._cost = self._value * (1 if self._gift else 4)
        limits = (each for each in actor.items("limits") if each.value("attribute") == self._key)
        most: Number = min((number(each, "most") for each in limits), default=_USUAL_MAXIMUM)
        self._most = most + 2 * self._gift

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
        actor, ledger = self._actor, Ledger([self._actor])
        yield Say(lambda: self.notes()[0])
        ledger.add(actor, self._key, 1)
        ledger.set(actor, raised=1, hero_points=max(0, number(actor, "hero_points") - self._cost))
        if self._gift:
            ledger.take_off(actor, "favoured")
        return ledger.outcome()
