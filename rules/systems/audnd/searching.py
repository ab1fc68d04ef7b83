"""Searching a place."""

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Outcome,
    Roll,
    Rule,
    Ruling,
    Say,
)
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.systems.audnd.fighter import Parts, as_notation, can, house_rule, total
from rules.systems.audnd.growth import new_item, preset
from rules.systems.toolkit import add_items, text


class Search(Rule):
    """The rule of searching: a d100 to find anything, then a roll for which item it is."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._actor = attempt.actor
        self._is_wrecked = any(text(each, "ruin") == "wrecked" for each in attempt.others)
        self._in_mall = bool(attempt.scope.find("mall"))
        chooses = self._in_mall and can(self._actor, "shopping")
        self._shelf = text(attempt.scope, "shop") if chooses else "any"

    def notes(self) -> list[str]:
        return ["The place is wrecked"] if self._is_wrecked else []

    def play(self) -> Action[Outcome]:
        actor = self._actor
        notation = f"d100 <= {as_notation(self._chance())} + @modifier"
        passed = yield Roll("search", prepare(notation, self._attempt.scope), actor.who, own=True)
        if not (yield Ruling("Success", passed, flag=True)):
            yield Say(lambda: "Nothing turns up")
            return Outcome(False)
        finds = self._finds()
        face = yield Roll("the find", prepare(f"d{len(finds)}"), actor.who, own=True)
        name = finds[min(max(int(face), 1), len(finds)) - 1]
        full = text(actor.game.rules, "starting_ammo") == "full"
        yield add_items(actor, [new_item(actor, name, full)])
        yield Say(lambda: f"{actor.name} finds: {name}")
        return Outcome()

    def _chance(self) -> Parts:
        actor = self._actor
        parts: Parts = [(house_rule(actor, "search_chance"), "search")]
        if self._in_mall and can(actor, "bargain_hunting"):
            parts.append((25, "Bargain Hunting"))
        if self._is_wrecked:
            parts.append((-min(total(parts), house_rule(actor, "wreck_penalty")), "wrecked"))
        return parts

    def _finds(self) -> list[str]:
        """Return the items that can turn up, each as likely. A shop has only its own, if any."""
        rows = text(self._actor.game.rules, "finds").replace(",", "\n").splitlines()
        names = [row.strip() for row in rows if row.strip()]
        if not names:
            raise Refusal("There is nothing to find. Fill in Finds under House rules.")
        shelves = {name: text(preset(self._actor, "items", name), "shelf") for name in names}
        return [name for name in names if shelves[name] == self._shelf] or names
