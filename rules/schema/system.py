"""What a system file can say. docs/system-files.md describes it for people."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec

from rules.schema.formulas import Formula, Spec, TextTemplate
from rules.schema.outline import earlier_keys
from rules.schema.steps import LookupStep, Step, all_steps


class Check(Spec, frozen=True):
    that: Formula
    message: TextTemplate


class Phrase(Spec, frozen=True):
    text: TextTemplate
    when: Formula | None = None


FieldType = Literal[
    "integer",
    "number",
    "numbers",
    "flag",
    "text",
    "notes",
    "dice",
    "choice",
    "list",
    "item",
    "items",
    "preset",
]


class Field(Spec, frozen=True):
    """A value on a sheet or an item, a house rule, or a parameter of an action."""

    label: str
    type: FieldType = "integer"
    help: str = ""
    default: Any = None
    formula: Formula | None = None  # derived: computed unless typed over
    start: Formula | None = None  # an input that follows this until it is first changed
    min: Formula | None = None
    max: Formula | None = None
    show: Formula | None = None
    choices: list[str] = []
    quiet: bool = False  # the log does not list an action's change to it
    words: dict[str, str] = {}  # for some values
    was: str | list[str] = ""  # its keys before it was renamed
    choices_were: dict[str, str | list[str]] = {}  # the earlier names of renamed choices
    # For a list:
    fields: dict[str, Field] = {}
    presets: list[dict[str, Any]] = []
    checks: list[Check] = []
    held: str = ""  # the flag that one item at a time has, as a weapon in hand does
    carried: bool = False  # its items can change hands
    summary: list[Phrase] = []
    # For a parameter that picks from one of the actor's lists:
    of: str = ""
    where: Formula | None = None
    prefer: Formula | None = None  # those for which it holds come first
    optional: bool = False  # its default stands in without an objection
    # The fields of the items that lay a preset's choices out as a tree:
    shelf: str = ""
    under: str = ""


class Budget(Spec, frozen=True):
    label: str
    spent: Formula
    limit: Formula
    when: Formula | None = None


class Timer(Spec, frozen=True):
    """Starts with its condition, and runs on the campaign clock."""

    seconds: Formula
    then: str  # the action that falls due
    near: Formula | None = None  # it then waits for someone to be within this many cells
    repeats: bool = False  # its condition stays, and the timer starts again


class Condition(Spec, frozen=True):
    label: str
    icon: str = "alert-circle"
    was: str | list[str] = ""  # its keys before it was renamed
    when: Formula | None = None  # holds by itself while this is true
    acts: bool = True
    out: bool = False  # dead: takes no turns
    prop: bool = False  # a thing on the map, drawn with this icon, and no creature
    paperwork: bool = False  # it stops the bearer only until a player fills something in
    blocks: bool = False  # fills its cell although it is out
    changes: dict[str, Formula] = {}  # a field's value while this holds, from its own @value
    timer: Timer | None = None
    takes_turns: bool = False  # its rounds are the bearer's next turns, which it takes away
    then: str = ""  # the action at the last of those
    free_action: bool = False  # it pays for the bearer's next action, in anyone's turn
    quiet: bool = False  # the log does not say that it has ended
    note: TextTemplate | None = None  # beside its label on the sheet
    follows: str = ""  # the field that names whose moves take the bearer along


class Section(Spec, frozen=True):
    tab: str = "Sheet"
    title: str = ""
    style: Literal["rows", "tiles", "conditions", "actions"] = "rows"
    fields: list[str] = []
    columns: Annotated[int, msgspec.Meta(ge=1, le=8)] = 3
    budgets: list[str] = []
    rolls: str = ""  # the action that a click on one of its values or items rolls
    group: str = ""  # of actions


class Table(Spec, frozen=True):
    """Each row has the totals `upto` its own, and the last all the rest."""

    rows: Annotated[list[dict[str, bool | int | float | str]], msgspec.Meta(min_length=1)]


class Area(Spec, frozen=True):
    """Who else takes part: those around the target, or around an actor who has none."""

    radius: Formula | None = None  # without one, all of the party's heroes
    of: Formula | None = None
    struck: bool = True  # false for bystanders, who are only told what happened


class ActionSpec(Spec, frozen=True):
    label: str
    title: TextTemplate | None = None
    steps: list[Step] = []
    target: Literal["none", "optional", "self", "required"] = "none"
    target_label: str = "target"
    help: str = ""
    offered: bool = True  # false for those that only the turn order starts
    when: Formula | None = None  # the characters that it is offered to
    params: dict[str, Field] = {}
    modifier: bool = True  # whether it has a use for the one-off modifier
    secret: bool = False
    group: str = ""  # those with one are offered apart, and not on tokens
    readies: bool = False  # as reloading does: done by itself when that allows an attack
    stays_open: bool = False  # it is often done several times running
    area: Area | None = None
    suits: Formula | None = None  # the targets for which it is the first one offered
    prefer: Formula | None = None  # it comes first among equals, until the GM picks another
    requires: list[Check] = []
    costs: dict[str, int] = {}
    success: Formula | None = None
    success_label: str = "Success"
    bands: list[str] = []  # the results whose chances are shown one by one

    def params_for(self, key: str, item: str = "") -> dict[str, Any]:
        """Points it at a field of the sheet, or at an item of that list."""
        choices = {name: key for name, each in self.params.items() if key in each.choices}
        items = {name: item for name, each in self.params.items() if each.of == key}
        return dict([*choices.items()][:1] + [*items.items()][:1])


class Exchange(Spec, frozen=True):
    """All who are engaged act at once. Only shipped games can have one."""

    action: str
    like: str  # the lone action whose odds each row shows
    choice: str  # the parameter that each row picks
    roll: str  # the label of each row's die
    die: Formula


class Sense(Spec, frozen=True):
    """What the players learn of others while one of the party has a gift."""

    viewer: Formula
    of: Formula
    text: TextTemplate


class Turns(Spec, frozen=True):
    initiative: Formula
    reroll_ties: bool = False
    numbered: bool = True  # false where initiative only sorts, and means nothing to the GM
    phases: Formula | None = None  # when each acts as the count runs down; initiative breaks ties
    round_seconds: Annotated[int, msgspec.Meta(ge=1, le=10**7)] = 6
    allowance: dict[str, int] = {}  # what a turn has for actions' costs
    move: Formula | None = None  # in the game's unit
    free_move: Formula | None = None  # the part of it that does not cost
    move_costs: dict[str, int] = {}
    turn_start: str = ""
    on_move: str = ""
    time_passes: str = ""  # for everyone, with `rounds`, when the GM moves the clock on
    fight_end: str = ""
    exchange: Exchange | None = None


class CreationStep(Spec, frozen=True):
    """Shown on a new hero's sheet until it is done: by default, until its field is filled in."""

    field: str
    text: str
    done: Formula | None = None
    action: str = ""  # fills it in


class ReadyMade(Spec, frozen=True):
    name: str
    role: Literal["hero", "monster"]
    side: Literal["party", "enemy", "neutral"] | None = None
    values: dict[str, Any] = {}  # an item of a list starts from the preset of its name


class System(Spec, frozen=True):
    id: str
    name: str
    turns: Turns
    fields: dict[str, Field]
    sheet: list[Section]
    about: str = ""
    unit: str = ""  # of length; without one, the game counts cells
    house_rules: dict[str, Field] = {}
    tables: dict[str, Table] = {}
    budgets: dict[str, Budget] = {}
    conditions: dict[str, Condition] = {}
    actions: dict[str, ActionSpec] = {}
    senses: list[Sense] = []
    resources: list[Phrase] = []  # of a hero, for the players' window
    ammunition: Formula | None = None  # all that a character has, for the lab to count
    creation: list[CreationStep] = []
    ready_made: list[ReadyMade] = []

    def bands_of(self, action: ActionSpec) -> list[str]:
        steps = all_steps(action.steps)
        tables = (self.tables[s.table] for s in steps if isinstance(s, LookupStep) and s.bands)
        return action.bands or [str(row.get("name", "")) for each in tables for row in each.rows]

    def choice_label(self, choice: str) -> str:
        named = self.fields.get(choice) or self.conditions.get(choice)
        return named.label if named else choice.replace("_", " ").capitalize()

    def condition_name(self, text: str) -> str:
        """The game's own id where the text names one of its conditions; else the text."""
        plain = text.strip().casefold()
        for key, condition in self.conditions.items():
            if plain in (key, condition.label.casefold()):
                return key
        renamed = (key for key, each in self.conditions.items() if plain in earlier_keys(each.was))
        return next(renamed, text.strip())

    def condition(self, name: str) -> Condition:
        return self.conditions.get(name) or Condition(label=name)
