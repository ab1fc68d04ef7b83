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
from rules.systems.audnd.fighter import GUNS, rule, skill
from rules.systems.ledger import Ledger
from rules.systems.toolkit import add_items, number, picked, say_numbers, set_items, text
from rules.words import slug


def _preset(sheet: Sheet, key: str, name: str) -> Values:
    spec = sheet.specs[key]
    return Values(spec.fields, from_presets(spec, [{"name": name}])[0], {"owner": sheet})


def _item(sheet: Sheet, name: str, full: bool) -> dict[str, Any]:
    item = dict(_preset(sheet, "items", name).stored)
    if (gun := slug(name)) in GUNS:
        holds = rule(sheet, f"{gun}_holds")
        item["loaded"] = holds if full else math.ceil(holds / 2)
    return item


def _with_skill(sheet: Sheet, name: str, **marks: bool) -> list[dict[str, Any]]:
    known = [dict(each.stored) for each in sheet.items("skills")]
    return (
        known
        if skill(sheet, slug(name))
        else [*known, {**_preset(sheet, "skills", name).stored, **marks}]
    )


def roll_level(attempt: Attempt) -> Action[Outcome]:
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
    actor = attempt.actor
    ledger = Ledger([attempt.actor])
    classes = {}
    for row in filter(str.strip, text(actor.game.rules, "classes").splitlines()):
        name, _, rest = row.partition(":")
        if len(parts := [part.strip() for part in rest.split(",") if part.strip()]) < 2:
            raise Refusal(f"The class “{row[:40]}” should read: name: branch, skill, items.")
        classes[name.strip()] = parts
    if not classes:
        raise Refusal("There are no classes. Add some under House rules.")
    name = yield Choose("class", tuple(classes), actor.who)
    branch, first_skill, *kit = classes[name]
    ledger.set(
        actor, origin=name, branch=slug(branch), level=1, zombie=int(slug(branch) == "zombie")
    )
    ledger.set(actor, ap_spent=rule(actor, "starting_ap"))  # a class's kit is all that it gets
    yield set_items(actor, "skills", _with_skill(actor, first_skill, from_class=True))
    yield add_items(actor, [_item(actor, each, full=True) for each in kit])
    return ledger.outcome()


class Shop(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._name = picked(attempt, "item").name
        self._price = number(_preset(self._actor, "items", self._name), "ap")

    def notes(self) -> list[str]:
        return [f"Costs {self._price} AP. {self._actor.name} has {self._actor.value('ap')}."]

    def price(self) -> str:
        held = (i for i in self._actor.items("items") if slug(i.name) == slug(self._name))
        count = sum(number(item, "quantity") for item in held)
        return f"has {count} · " * bool(count) + f"{self._price} AP"

    def unmet(self) -> list[str]:
        return ["There is not enough AP left."] * (self._price > number(self._actor, "ap"))

    def play(self) -> Action[Outcome]:
        actor = self._actor
        ledger = Ledger([self._actor])
        item = _item(actor, self._name, actor.game.rules.find("starting_ammo") == "full")
        yield add_items(actor, [item])
        yield Say(lambda: f"{item['name']} for {self._price} AP")
        ledger.add(actor, "ap_spent", self._price)
        return ledger.outcome()


class Learn(Rule):
    def __init__(self, attempt: Attempt) -> None:
        self._actor = actor = attempt.actor
        self._skill = picked(attempt, "skill")
        self._pick = number(actor, "picks") > 0  # a skill that the level already allows
        tree = text(self._skill, "tree")
        branch = text(actor, "branch")
        rival = {tree, branch} == {"military", "science"}
        usual = 75 if tree == branch and tree in ("military", "science") else 150 if rival else 100
        self._cost: Number = 0 if self._pick or attempt.scope.find("waive") else usual

    def notes(self) -> list[str]:
        price = (
            f"Free. Starting skills left: {self._actor.value('picks')}"
            if self._pick
            else f"{self._cost} XP, and a level"
        )
        return [price, text(self._skill, "note")]

    def price(self) -> str:
        known = skill(self._actor, slug(self._skill.name))
        return f"{self._cost} XP" if self._cost and not known else ""

    def unmet(self) -> list[str]:
        actor = self._actor
        name = self._skill.name
        parent = text(self._skill, "parent")
        undead = text(self._skill, "tree") == "zombie"
        reasons = {
            f"{actor.name} knows {name} already.": skill(actor, slug(name)) is not None,
            f"{name} comes after {parent}.": parent and skill(actor, slug(parent)) is None,
            "Headshot needs level 10.": name == "Headshot" and number(actor, "level") < 10,
            "The living cannot buy zombie skills.": undead
            and not self._pick
            and not actor.value("zombie"),
            f"{name} costs {self._cost} XP, and {actor.name} has {actor.value('xp')}.": self._cost
            > number(actor, "xp"),
        }
        return [reason for reason, applies in reasons.items() if applies]

    def play(self) -> Action[Outcome]:
        actor = self._actor
        ledger = Ledger([self._actor])
        if skill(actor, slug(self._skill.name)):
            return ledger.outcome(False)
        yield set_items(actor, "skills", _with_skill(actor, self._skill.name))
        yield Say(lambda: f"{actor.name} learns {self._skill.name}")
        ledger.add(actor, "xp", -self._cost)
        ledger.add(actor, "level", int(not self._pick))
        return ledger.outcome()
