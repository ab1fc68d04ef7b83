"""Making a character, and learning skills."""

import math
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Choose, Outcome, Roll, Rule, Say
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import Number
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.systems.audnd.fighter import GUNS, house_rule, skill
from rules.systems.ledger import Ledger
from rules.systems.toolkit import add_items, number, picked, say_numbers, set_items, text
from rules.words import slug


def preset(sheet: Sheet, key: str, name: str) -> Values:
    """Return the item or skill of that name, as the system file's list `key` has it."""
    spec = sheet.specs[key]
    return Values(spec.fields, from_presets(spec, [{"name": name}])[0], {"owner": sheet})


def new_item(sheet: Sheet, name: str, full: bool) -> dict[str, Any]:
    """Return a new item as it is stored. A gun comes full, or else half loaded."""
    item = dict(preset(sheet, "items", name).stored)
    if slug(name) in GUNS:
        capacity = house_rule(sheet, f"{slug(name)}_holds")
        item["loaded"] = capacity if full else math.ceil(capacity / 2)
    return item


def _with_skill(sheet: Sheet, name: str, **marks: bool) -> list[dict[str, Any]]:
    """Return a sheet's stored skills with one more, unless it is known already."""
    skills = [dict(each.stored) for each in sheet.items("skills")]
    if not skill(sheet, slug(name)):
        skills.append({**preset(sheet, "skills", name).stored, **marks})
    return skills


def _read_classes(sheet: Sheet) -> dict[str, list[str]]:
    """Return the classes under House rules, by name: each a branch, a skill, then items."""
    classes = {}
    for row in filter(str.strip, text(sheet.game.rules, "classes").splitlines()):
        name, _, rest = row.partition(":")
        parts = [part.strip() for part in rest.split(",") if part.strip()]
        if len(parts) < 2:
            raise Refusal(f"The class “{row[:40]}” should read: name: branch, skill, items.")
        classes[name.strip()] = parts
    if not classes:
        raise Refusal("There are no classes. Add some under House rules.")
    return classes


def _skill_cost(tree: str, branch: str) -> int:
    """Return a skill's cost in XP. Soldiers and scientists pay less for their own tree.

    They pay more for each other's.
    """
    if tree == branch and tree in ("military", "science"):
        return 75
    if {tree, branch} == {"military", "science"}:
        return 150
    return 100


def roll_level(attempt: Attempt) -> Action[Outcome]:
    """Roll a new character's level on 3d6. A survivor above level 10 gets Headshot free."""
    actor = attempt.actor
    ledger = Ledger([attempt.actor])
    level = yield Roll("level", prepare("3d6 + @modifier", attempt.scope), actor.who, own=True)
    ledger.set(actor, level=level, origin="Rolled")
    free = level > 10 and not actor.value("zombie")
    gift = ", and Headshot comes free" if free else ""
    yield say_numbers(actor, lambda: f"Level {level}: pick {level} skills{gift}")
    if free:
        yield set_items(actor, "skills", _with_skill(actor, "Headshot", free=True))
    return ledger.outcome()


def take_class(attempt: Attempt) -> Action[Outcome]:
    """Start a character at level 1 in a class, with its branch, its skill and its kit."""
    actor = attempt.actor
    ledger = Ledger([attempt.actor])
    classes = _read_classes(actor)
    name = yield Choose("class", tuple(classes), actor.who)
    branch, first_skill, *kit = classes[name]
    ledger.set(
        actor, origin=name, branch=slug(branch), level=1, zombie=int(slug(branch) == "zombie")
    )
    # A class's skill and kit are all that it gets.
    ledger.set(actor, ap_spent=house_rule(actor, "starting_ap"))
    untaught = actor.with_value("skills", [])
    yield set_items(actor, "skills", _with_skill(untaught, first_skill, from_class=True))
    yield add_items(actor, [new_item(actor, each, full=True) for each in kit])
    return ledger.outcome()


class Shop(Rule):
    """The rule of starting equipment: buy one item with a new character's AP."""

    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._name = picked(attempt, "item").name
        self._price = number(preset(self._actor, "items", self._name), "ap")

    def notes(self) -> list[str]:
        return [f"Costs {self._price} AP. {self._actor.name} has {self._actor.value('ap')}."]

    def price(self) -> str:
        held = (item for item in self._actor.items("items") if slug(item.name) == slug(self._name))
        count = sum(number(item, "quantity") for item in held)
        price = f"{self._price} AP"
        return f"has {count} · {price}" if count else price

    def unmet(self) -> list[str]:
        return ["There is not enough AP left."] if self._price > number(self._actor, "ap") else []

    def play(self) -> Action[Outcome]:
        actor = self._actor
        ledger = Ledger([self._actor])
        item = new_item(actor, self._name, full=actor.game.rules.find("starting_ammo") == "full")
        yield add_items(actor, [item])
        yield Say(lambda: f"{item['name']} for {self._price} AP")
        ledger.add(actor, "ap_spent", self._price)
        return ledger.outcome()


class Learn(Rule):
    """The rule of learning a skill: it costs XP and adds a level.

    The starting skills that a rolled level allows are free, and add none.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._skill = picked(attempt, "skill")
        self._is_starting_skill = number(self._actor, "picks") > 0
        usual = _skill_cost(text(self._skill, "tree"), text(self._actor, "branch"))
        self._cost: Number = 0 if self._is_starting_skill or attempt.scope.find("waive") else usual

    def notes(self) -> list[str]:
        if self._is_starting_skill:
            price = f"Free. Starting skills left: {self._actor.value('picks')}"
        else:
            price = f"{self._cost} XP, and a level"
        return [price, text(self._skill, "note")]

    def price(self) -> str:
        known = skill(self._actor, slug(self._skill.name))
        return f"{self._cost} XP" if self._cost and not known else ""

    def unmet(self) -> list[str]:
        """Return what bars the skill: its place in the tree, the level, being alive, or XP."""
        actor = self._actor
        name = self._skill.name
        parent = text(self._skill, "parent")
        zombie_skill = text(self._skill, "tree") == "zombie"
        reasons = []
        if skill(actor, slug(name)) is not None:
            reasons.append(f"{actor.name} knows {name} already.")
        if parent and skill(actor, slug(parent)) is None:
            reasons.append(f"{name} comes after {parent}.")
        if name == "Headshot" and number(actor, "level") < 10:
            reasons.append("Headshot needs level 10.")
        if zombie_skill and not self._is_starting_skill and not actor.value("zombie"):
            reasons.append("The living cannot buy zombie skills.")
        if self._cost > number(actor, "xp"):
            reasons.append(
                f"{name} costs {self._cost} XP, and {actor.name} has {actor.value('xp')}."
            )
        return reasons

    def play(self) -> Action[Outcome]:
        """Add the skill and pay for it. One that is known already changes nothing."""
        actor = self._actor
        ledger = Ledger([self._actor])
        if skill(actor, slug(self._skill.name)):
            return ledger.outcome(False)
        yield set_items(actor, "skills", _with_skill(actor, self._skill.name))
        yield Say(lambda: f"{actor.name} learns {self._skill.name}")
        ledger.add(actor, "xp", -self._cost)
        if not self._is_starting_skill:
            ledger.add(actor, "level", 1)
        return ledger.outcome()
