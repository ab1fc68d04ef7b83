"""What a system file can say. docs/system-files.md describes it for people."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

import msgspec

from rules.dice.evaluate import Evaluator, Scope, Value, show_value
from rules.dice.nodes import Ref, walk
from rules.dice.parse import parse
from rules.numbers import Number


class Formula:
    """An expression, parsed when its file is read."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = parse(text)
        self.reads = tuple({node.path[0] for node in walk(self.tree) if isinstance(node, Ref)})

    def value(self, scope: Scope) -> Value:
        return Evaluator(scope).value(self.tree)

    def number(self, scope: Scope) -> Number:
        return Evaluator(scope).number(self.tree)


def holds(formula: Formula | None, scope: Scope) -> bool:
    return formula is None or bool(formula.number(scope))


class Template:
    """Text with values in it: "{@actor} attacks {@target}"."""

    def __init__(self, text: str) -> None:
        pieces = re.split(r"\{(@[\w.]+)\}", text)
        self._parts = [Formula(piece) if i % 2 else piece for i, piece in enumerate(pieces)]
        self.formulas = [part for part in self._parts if isinstance(part, Formula)]

    def fill(self, scope: Scope) -> str:
        return "".join(
            part if isinstance(part, str) else show_value(part.value(scope)) for part in self._parts
        )


class _Spec(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    pass


class Check(_Spec, frozen=True):
    that: Formula
    message: Template


class Phrase(_Spec, frozen=True):
    text: Template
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


class Field(_Spec, frozen=True):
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
    was: str = ""  # its key before it was renamed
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


class Budget(_Spec, frozen=True):
    label: str
    spent: Formula
    limit: Formula
    when: Formula | None = None


class Timer(_Spec, frozen=True):
    """Starts with its condition, and runs on the campaign clock."""

    seconds: Formula
    then: str  # the action that falls due
    near: Formula | None = None  # it then waits for someone to be within this many cells
    repeats: bool = False  # its condition stays, and the timer starts again


class Condition(_Spec, frozen=True):
    label: str
    icon: str = "alert-circle"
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
    note: Template | None = None  # beside its label on the sheet
    follows: str = ""  # the field that names whose moves take the bearer along


class Section(_Spec, frozen=True):
    tab: str = "Sheet"
    title: str = ""
    style: Literal["rows", "tiles", "conditions", "actions"] = "rows"
    fields: list[str] = []
    columns: Annotated[int, msgspec.Meta(ge=1, le=8)] = 3
    budgets: list[str] = []
    rolls: str = ""  # the action that a click on one of its values or items rolls
    group: str = ""  # of actions


class _Step(_Spec, frozen=True, kw_only=True, tag_field="do"):
    when: Formula | None = None


class RollStep(_Step, frozen=True, tag="roll"):
    name: str
    dice: Formula
    label: Template | None = None
    by: str = "actor"


class LookupStep(_Step, frozen=True, tag="lookup"):
    name: str
    table: str
    dice: Formula
    label: Template | None = None
    by: str = "actor"
    bands: bool = False  # the odds show each row's chance


class ResultStep(_Step, frozen=True, tag="result"):
    """A value that the rules give and the GM may change afterwards."""

    name: str
    value: Formula
    label: str = ""
    type: Literal["number", "flag"] = "number"


class ChooseStep(_Step, frozen=True, tag="choose"):
    name: str
    options: Annotated[list[str], msgspec.Meta(min_length=1)]
    label: str = ""
    by: str = "actor"


class ChangeStep(_Step, frozen=True, tag="change"):
    field: str
    to: Formula
    who: str = "actor"  # or the target, or a parameter that picks an item


class ConditionStep(_Step, frozen=True, tag="condition"):
    name: Template
    rounds: Formula | None = None
    remove: bool = False
    who: str = "actor"


class SayStep(_Step, frozen=True, tag="say"):
    text: Template


class BranchStep(_Step, frozen=True, tag="branch"):
    test: Formula
    then: list[Step] = []
    otherwise: list[Step] = []


class RepeatStep(_Step, frozen=True, tag="repeat"):
    """Like tries, such as bullets. All that comes out of them is what `totals` adds up."""

    times: Formula
    steps: list[Step]
    totals: dict[str, Formula]


class RetryStep(_Step, frozen=True, tag="retry"):
    """Rolls that are made afresh until a test holds, as for a tie."""

    steps: list[RollStep]
    until: Formula


Step = (
    RollStep
    | LookupStep
    | ResultStep
    | ChooseStep
    | ChangeStep
    | ConditionStep
    | SayStep
    | BranchStep
    | RepeatStep
    | RetryStep
)


def all_steps(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, BranchStep):
            yield from all_steps((*step.then, *step.otherwise))
        elif isinstance(step, RepeatStep | RetryStep):
            yield from all_steps(step.steps)


def names_of(step: Step) -> list[str]:
    """Those that it gives values to."""
    if isinstance(step, RollStep | LookupStep | ResultStep | ChooseStep):
        return [step.name]
    return list(step.totals) if isinstance(step, RepeatStep) else []


class Table(_Spec, frozen=True):
    """Each row has the totals `upto` its own, and the last all the rest."""

    rows: Annotated[list[dict[str, bool | int | float | str]], msgspec.Meta(min_length=1)]


class Area(_Spec, frozen=True):
    """Who else takes part: those around the target, or around an actor who has none."""

    radius: Formula | None = None  # without one, all of the party's heroes
    of: Formula | None = None
    struck: bool = True  # false for bystanders, who are only told what happened


class ActionSpec(_Spec, frozen=True):
    label: str
    title: Template | None = None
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


class Exchange(_Spec, frozen=True):
    """All who are engaged act at once. Only shipped games can have one."""

    action: str
    like: str  # the lone action whose odds each row shows
    choice: str  # the parameter that each row picks
    roll: str  # the label of each row's die
    die: Formula


class Sense(_Spec, frozen=True):
    """What the players learn of others while one of the party has a gift."""

    viewer: Formula
    of: Formula
    text: Template


class Turns(_Spec, frozen=True):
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


class CreationStep(_Spec, frozen=True):
    """Shown on a new hero's sheet until it is done: by default, until its field is filled in."""

    field: str
    text: str
    done: Formula | None = None
    action: str = ""  # fills it in


class ReadyMade(_Spec, frozen=True):
    name: str
    role: Literal["hero", "monster"]
    side: Literal["party", "enemy", "neutral"] | None = None
    values: dict[str, Any] = {}  # an item of a list starts from the preset of its name


class System(_Spec, frozen=True):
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
        known = (key for key, c in self.conditions.items() if plain in (key, c.label.casefold()))
        return next(known, text.strip())

    def condition(self, name: str) -> Condition:
        return self.conditions.get(name) or Condition(label=name)
