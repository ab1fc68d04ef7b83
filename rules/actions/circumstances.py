"""What the table knows of an action: the map, the clock and the turn order."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from msgspec import to_builtins

from rules.actions.barrier_kinds import Barrier, DoorState
from rules.actions.public_text import GIVEN_SECRETS
from rules.dice.values import NOTHING, Named, Value
from rules.numbers import Number, exact
from rules.sheets.sheet import Sheet
from rules.sheets.tables import row_at


@dataclass(frozen=True, eq=False, kw_only=True)
class Circumstances:
    """The part of an attempt that nobody chooses."""

    distance: Number = 0  # cells to the target, or to where an area is placed
    engaged: int = 0  # opponents who hold the actor in melee
    others: tuple[Sheet, ...] = ()  # who else takes part
    clock: int = 0
    span: Number = 1  # of a cell, in the game's unit
    fighting: bool = False  # the actor is in a fight
    barrier: Barrier = ""  # between the actor and what `distance` is measured to
    door: DoorState | None = None  # for an action that is done at one
    occasion: str = ""  # the kind of the opportunity that it takes, if any
    spares: tuple[int, ...] = ()  # the ids of those to whom its blows go if its target falls
    trusted: bool = False  # the actor's sheet is on paper, and its player says what it can do
    placed: bool = False  # its area's shape lies on a map
    withheld: tuple[str, ...] = ()  # the parameters that a zone has from a sheet which is not open
    # By id, how many cells across and down from the actor each of the others stands.
    offsets: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    distances: Mapping[int, Number] = field(default_factory=dict)  # to each of the others, by id
    # By the id of each who takes part, the ids of the actor's allies who threaten that one.
    allies_beside: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    obscured: tuple[int, ...] = ()  # the ids of those whom a zone keeps the actor from seeing
    linked: tuple[Sheet, ...] = ()  # those whom the fields of all these name
    shared: Sheet | None = None  # the campaign's own sheet
    # By id: what each has spent of its turn's allowance, and which row of the deck it holds.
    spent: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    cards: Mapping[int, int] = field(default_factory=dict)

    def _distance_between(self, actor: Sheet, other: Sheet) -> Number:
        if other.who == actor.who:
            return 0
        return self.distances.get(other.who.id, self.distance)

    def _names_for(self, distance: Number) -> dict[str, Value]:
        return {"distance": distance, "length": exact(distance * self.span)}

    def _obscured_from(self, other: Sheet, actor: Sheet) -> tuple[int, ...]:
        """Return whom another cannot see, as far as that follows from whom the actor cannot."""
        if other.who == actor.who:
            return self.obscured
        return (actor.who.id,) if other.who.id in self.obscured else ()

    def _names_of_the_moment(self, actor: Sheet, words: Collection[str]) -> dict[str, Value]:
        """Return the clock, the door and so on. Those of the turn only if they are in `words`."""
        system = actor.game.system
        door = self.door and Named({"name": "door", **to_builtins(self.door)})
        names: dict[str, Value] = {
            "others": self.others,
            "clock": self.clock,
            "door": door or NOTHING,
            "fighting": int(self.fighting),
        }
        if self.withheld:
            names[GIVEN_SECRETS] = self.withheld
        if "spent" in words:
            spent = self.spent.get(actor.who.id, {})
            names["spent"] = Named({part: spent.get(part, 0) for part in system.turns.allowance})
        if "card" in words and system.turns.deck:
            deck = system.tables[system.turns.deck]
            names["card"] = row_at(deck, self.cards.get(actor.who.id, 0))
        return names
