"""The fields of a system file: what a sheet, an item, a house rule or a parameter holds."""

from __future__ import annotations

from typing import Any, Literal

from rules.schema.formulas import Formula, Spec, TextTemplate


class Check(Spec, frozen=True):
    """A rule that an item or an action must meet, and what to say when it does not."""

    that: Formula  # what must hold
    message: TextTemplate


class Phrase(Spec, frozen=True):
    """A piece of text with values in it, shown only while `when` holds."""

    text: TextTemplate
    when: Formula | None = None


FieldType = Literal[
    "integer",
    "number",  # may be a fraction
    "numbers",  # several whole numbers
    "flag",  # yes or no
    "text",  # one line
    "notes",  # several lines
    "dice",  # a roll, such as 2d6
    "choice",  # one of the field's `choices`
    "character",  # somebody else, or nobody
    "list",  # of items that have fields of their own, such as weapons
    # Only for a parameter, which picks from the list that its `of` names:
    "item",  # one item
    "items",  # several
    "preset",  # one item, or one of the list's presets
]


class Field(Spec, frozen=True):
    """A value on a sheet or an item, a house rule, or a parameter of an action.

    Formulas read it as @ and its key.
    """

    label: str
    type: FieldType = "integer"
    help: str = ""  # a sentence that explains it to the GM
    default: Any = None  # its value until one is stored; without this, its type's empty value
    formula: Formula | None = None  # makes it derived: worked out, unless typed over
    start: Formula | None = None  # an input follows this until it is first changed
    min: Formula | None = None  # the least that it may be
    max: Formula | None = None  # the most that it may be
    show: Formula | None = None  # it is shown only while this holds
    choices: list[str] = []  # what a field of type "choice" can be
    # How a whole number with a `max` is drawn, if not as a figure.
    style: Literal["", "clock", "boxes"] = ""
    wraps: bool = False  # a text whose box grows to show all of it
    quiet: bool = False  # the log does not list an action's change to it
    # Whether a player changes it on their phone. Without this, that follows from how it is used.
    by_player: bool | None = None
    words: dict[str, str] = {}  # by value, a word to show beside it
    was: str | list[str] = ""  # its key or keys before it was renamed
    choices_were: dict[str, str | list[str]] = {}  # the earlier names of renamed choices
    checks: list[Check] = []  # rules that it must meet; of a list, that each item must
    # For a list:
    fields: dict[str, Field] = {}  # the fields of each item, one of them "name"
    presets: list[dict[str, Any]] = []  # ready-made items, each as its values
    held: str = ""  # the flag that one item at a time has, as a weapon in hand does
    carried: bool = False  # its items can change hands
    stacks: str = ""  # the field that counts like items, which are then added and taken by it
    summary: list[Phrase] = []  # what is written of an item beside its name
    # The first that holds is the heading under which an item is offered for use, in their order.
    headings: list[Phrase] = []
    remaining: list[Phrase] = []  # what is left of an item, written wherever it is offered
    # For any parameter:
    folded: Formula | None = None  # while this holds, the card keeps it out of the way
    needed: Formula | None = None  # while this holds, the card waits for it to be typed
    # For a parameter that picks from a list:
    of: str = ""  # the key of one of the actor's, or "shared." and the key of a shared one
    where: Formula | None = None  # only items for which this holds are offered
    prefer: Formula | None = None  # items for which this holds come first
    optional: bool = False  # with no item picked, its default stands in without an objection
    # For a preset that is picked from a tree, or from a list's Add menu:
    shelf: str = ""  # the field of an item that holds its heading
    under: str = ""  # the field of an item that names its parent item

    @property
    def picks_shared(self) -> bool:
        """Whether it is a parameter that picks from a list of the shared sheet."""
        return self.of.startswith("shared.")

    @property
    def list_key(self) -> str:
        """The key of the list that a parameter picks from, on whichever sheet that is."""
        return self.of.removeprefix("shared.")


class Budget(Spec, frozen=True):
    """Points that a hero is built from. Spending too many is marked on the sheet.

    Formulas read what is left as @ and its key. Monsters are not held to budgets.
    """

    label: str
    spent: Formula
    limit: Formula
    when: Formula | None = None  # it binds only the heroes for whom this holds
