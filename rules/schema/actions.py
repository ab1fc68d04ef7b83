"""The actions of a system file, and the areas that they reach."""

from __future__ import annotations

from typing import Any, Literal

from rules.schema.fields import Check, Field, Phrase
from rules.schema.formulas import Formula, Spec, TextTemplate
from rules.schema.steps import EachStep, Step


class Area(Spec, frozen=True):
    """Who else takes part in an action: those around the target, or else around the actor.

    Steps read them as @others, and with the target as @targets. With a shape, they are those
    in it, wherever it is placed. With neither, they are only those in an area that the GM draws.
    """

    radius: Formula | None = None  # in the game's unit
    shape: Formula | None = None  # its name, such as 'cone'; with 'none' it has no shape
    size: Formula | None = None  # a radius, a cube's side, or a length, in the game's unit
    width: Formula | None = None  # of a line; without this, one cell
    from_actor: Formula | None = None  # whether it starts at the actor, or is placed anywhere
    range: Formula | None = None  # how far from the actor it can be placed; 0 for any distance
    spares_allies: Formula | None = None  # whether its shape catches nobody of the actor's side
    party: bool = False  # they are the party's heroes, wherever those are
    where: Formula | None = None  # only those on whose sheet this holds
    struck: bool = True  # false for bystanders, who only may be touched by it
    through_walls: bool = False  # as a sound or a scent goes
    the_dead: bool = False  # the dead and things are in it too

    @property
    def measures(self) -> dict[str, Formula]:
        """The formulas that say where it reaches, by their keys. They read what the action does."""
        keys = "radius", "shape", "size", "width", "from_actor", "range", "spares_allies"
        return {key: formula for key in keys if (formula := getattr(self, key))}


OccasionKind = Literal["leaving", "turn_end", "hurt"]


class Occasion(Spec, frozen=True):
    """A moment in another's turn at which an action is offered, without halting play."""

    on: OccasionKind
    # These two read the item that the action picks, or its actor's sheet if it picks none.
    where: Formula | None = None  # it is offered only with those for which this holds
    reach: Formula | None = None  # that must be left, in the game's unit; without this, one cell
    when: Formula | None = None  # reads what the action does
    costs: dict[str, Formula] | None = None  # in place of the action's own


class ActionSpec(Spec, frozen=True):
    """Something that a character can do, such as an attack: an `[actions.KEY]` of the file."""

    label: str  # its name in menus and on buttons
    title: TextTemplate | None = None  # its heading in the log: "{@actor} attacks {@target}"
    steps: list[Step] = []  # what it does; none if a shipped game's Python does it
    # Whether it is done to someone; with "self", to the actor unless another is picked.
    target: Literal["none", "optional", "self", "required"] = "none"
    target_label: str = "target"  # what the action card calls the target
    help: str = ""  # a sentence that explains it to the GM
    offered: bool = True  # false for those that only the turn order starts
    when: Formula | None = None  # it is offered only to characters for whom this holds
    params: dict[str, Field] = {}  # what is filled in on the action card, such as the weapon
    modifier: bool = True  # whether it has a use for the one-off modifier
    secret: bool = False  # the players are not told of it
    by_player: bool = True  # false if it is not offered on the players' phones
    group: str = ""  # actions with a group are offered apart, and not on tokens
    readies: bool = False  # the lab does it when that allows an attack, as with reloading
    planned: Formula | None = None  # hordes and the lab do it only while this holds
    stays_open: bool = False  # its card stays open, as it is often done several times running
    area: Area | None = None
    through_walls: bool = False  # no wall between it and its target matters, as with a shout
    at_door: bool = False  # it is done to the door in reach, which it reads as @door
    suits: Formula | None = None  # the targets for which it is the first one offered
    prefer: Formula | None = None  # it comes first among equals, until the GM picks another
    requires: list[Check] = []  # what must hold for it to be done without an objection
    let: dict[str, Formula] = {}  # values worked out beforehand, for all its formulas to read
    notes: list[Phrase] = []  # what its card says before the roll
    costs: dict[str, Formula] = {}  # what it uses of each of `Turns.allowance`
    moves: Formula | None = None  # how many whole moves it adds to the turn; under 0, it uses some
    occasions: list[Occasion] = []
    success: Formula | None = None  # whether it succeeded, from what the steps have named
    success_label: str = "Success"  # what success is called, such as "Hit"
    bands: list[str] = []  # the results whose chances are shown one by one

    @property
    def has_chance(self) -> bool:
        """Whether it has a chance of success to show. Steps with no `success` cannot fail."""
        return bool(self.success_label and (self.success or not self.steps))

    @property
    def may_have_shape(self) -> bool:
        return self.area is not None and self.area.shape is not None

    @property
    def item_param(self) -> str:
        """The key of its first parameter that picks one of the actor's items, or ""."""
        own = (key for key, each in self.params.items() if not each.picks_shared)
        return next((key for key in own if self.params[key].type == "item"), "")

    @property
    def aimed_loop(self) -> EachStep | None:
        """The step whose rounds are its blows, each at its own target, if it has one."""
        return next((e for e in self.steps if isinstance(e, EachStep) and e.aimed), None)

    def params_for(self, key: str, item: str = "") -> dict[str, Any]:
        """Return the parameters that point this action at a field, or at an item of that list."""
        params: dict[str, Any] = {}
        choosing_field = [name for name, param in self.params.items() if key in param.choices]
        if choosing_field:
            params[choosing_field[0]] = key
        picking_item = [name for name, param in self.params.items() if param.of == key]
        if picking_item:
            params[picking_item[0]] = item
        return params
