"""What is done to a place: its doors, searching it, wrecking it, and mending it.

A wrecked place is marked by a token, which counts for all who are near it on its side of the walls.
"""

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Emit,
    OpenDoor,
    Outcome,
    Roll,
    Rule,
    Ruling,
    Say,
    SetBarricade,
    Spawn,
    Wait,
)
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import show_number
from rules.sheets.sheet import Sheet
from rules.systems.audnd.blows import chance_roll
from rules.systems.audnd.fighter import Parts, as_notation, can, carried, house_rule, total
from rules.systems.audnd.growth import new_item, preset
from rules.systems.ledger import Ledger
from rules.systems.toolkit import add_items, number, text, use_one

_NO_DOOR = "There is no door in reach."


def _markers(attempt: Attempt, state: str) -> list[Sheet]:
    """Return the markers near the actor that say that the place is "wrecked" or "repaired"."""
    return [each for each in attempt.others if text(each, "ruin") == state]


class TryDoor(Rule):
    """The rule of getting through a door. A barricade must first come down, a step at a time.

    The living take it apart. A zombie batters at it, and needs Memories of Life for the handle.
    """

    def __init__(self, attempt: Attempt) -> None:
        self._actor = attempt.actor
        self._door = attempt.door

    def notes(self) -> list[str]:
        door = self._door
        return [f"Barricade: strength {door.barricade}"] if door and door.barricade else []

    def unmet(self) -> list[str]:
        door = self._door
        if door is None:
            return [_NO_DOOR]
        if door.barricade:
            return []
        if door.open:
            return ["The door is open already."]
        if door.locked:
            return ["The door is locked."]
        if self._actor.value("zombie") and not can(self._actor, "memories_of_life"):
            return ["A zombie needs Memories of Life to open a door."]
        return []

    def play(self) -> Action[Outcome]:
        if self._door and self._door.barricade:
            return (yield from self._weaken(self._door.barricade))
        if reasons := self.unmet():
            yield Say(lambda: reasons[0].rstrip("."))
            return Outcome(False)
        yield Say(lambda: "It opens")
        yield Emit(OpenDoor(self._actor.who.id))
        return Outcome()

    def _weaken(self, strength: int) -> Action[Outcome]:
        actor = self._actor
        gives = True
        if actor.value("zombie"):
            gives = yield chance_roll("batter", house_rule(actor, "batter_chance"), actor)
        left = strength - 1 if gives else strength
        yield Emit(SetBarricade(actor.who.id, left))
        if not gives:
            yield Say(lambda: "The barricade holds")
        elif left:
            yield Say(lambda: f"The barricade is down to strength {left}")
        else:
            yield Say(lambda: "The barricade is gone")
        return Outcome(bool(gives))


class Barricade(Rule):
    """The rule of Construction: shut the door in reach, and bar it one step more strongly."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    def unmet(self) -> list[str]:
        attempt = self._attempt
        if attempt.door is None:
            return [_NO_DOOR]
        if _markers(attempt, "wrecked"):
            return ["The place is wrecked, and must be repaired first."]
        if attempt.door.barricade >= house_rule(attempt.actor, "barricade_most"):
            return ["The barricade is as strong as it can be."]
        return []

    def play(self) -> Action[Outcome]:
        door = self._attempt.door
        if door is None:
            yield Say(lambda: _NO_DOOR.rstrip("."))
            return Outcome(False)
        strength = door.barricade + 1
        yield Emit(SetBarricade(self._attempt.actor.who.id, strength))
        yield Say(lambda: f"The barricade has strength {strength}")
        return Outcome()


class Search(Rule):
    """The rule of searching: a d100 to find anything, then a roll for which item it is."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._actor = attempt.actor
        self._in_mall = bool(attempt.scope.find("mall"))
        chooses = self._in_mall and can(self._actor, "shopping")
        self._shelf = text(attempt.scope, "shop") if chooses else "any"

    def notes(self) -> list[str]:
        return ["The place is wrecked"] if _markers(self._attempt, "wrecked") else []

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
        if _markers(self._attempt, "wrecked"):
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


class Ransack(Rule):
    """The rule of wrecking a place that nobody lives in."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    def unmet(self) -> list[str]:
        if _markers(self._attempt, "wrecked"):
            return ["The place is wrecked already."]
        living = (each for each in self._attempt.others if not (each.out or each.value("zombie")))
        return [f"The place is not abandoned: {each.name} is here." for each in living][:1]

    def play(self) -> Action[Outcome]:
        attempt = self._attempt
        ledger = Ledger(attempt.cast.values())
        for marker in _markers(attempt, "repaired"):
            ledger.set(marker, ruin="wrecked")
        if not (_markers(attempt, "repaired") or _markers(attempt, "wrecked")):
            yield Emit(Spawn(attempt.actor.who.id, "Wreckage"))
        yield Say(lambda: "The place is wrecked")
        return ledger.outcome()


class Repair(Rule):
    """The rule of mending a wrecked place, which takes a while."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    def unmet(self) -> list[str]:
        return [] if _markers(self._attempt, "wrecked") else ["Nothing here is wrecked."]

    def play(self) -> Action[Outcome]:
        ledger = Ledger(self._attempt.cast.values())
        for marker in _markers(self._attempt, "wrecked"):
            ledger.set(marker, ruin="repaired")
        yield from _work_for_a_while(self._attempt)
        return ledger.outcome()


def make_syringe(attempt: Attempt) -> Action[Outcome]:
    """Make a syringe at a NecroNet terminal, which takes a while."""
    actor = attempt.actor
    yield add_items(actor, [new_item(actor, "Syringe", full=False)])
    yield Say(lambda: f"{actor.name} has one more syringe")
    yield from _work_for_a_while(attempt)
    return Outcome()


def tag(attempt: Attempt) -> Action[Outcome]:
    """Spray a wall. Tagging earns experience for it, and halves the chance of an empty can."""
    actor = attempt.actor
    ledger = Ledger([actor])
    runs_out = house_rule(actor, "can_runs_out")
    if can(actor, "tagging"):
        runs_out //= 2
        ledger.add(actor, "xp", house_rule(actor, "xp_tag"))
    is_empty = yield chance_roll("the can runs out", runs_out, actor)
    if is_empty and (spray_can := carried(actor, "spray_can")):
        yield use_one(actor, spray_can)
    return ledger.outcome()


def _work_for_a_while(attempt: Attempt) -> Action[None]:
    minutes = number(attempt.actor.game.rules, "work_minutes")
    yield Say(lambda: f"It takes {show_number(minutes)} min")
    yield Emit(Wait(int(60 * minutes)))
