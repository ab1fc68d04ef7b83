"""What a roster's columns can fill, and what an exported roster calls them."""

import re
from dataclasses import dataclass
from typing import Literal

from rules.schema.system import System
from rules.sheets.fields import NUMERIC
from rules.words import slug

# The columns that every game has. Each is titled by the first name that the game has not taken.
_OWN_TITLES = {
    "name": ("Name", "Character name", "Character"),
    "role": ("Role", "Library role"),
    "side": ("Side", "Token side"),
    "alias": ("Public name", "Alias"),
    "size": ("Token size",),
    "conditions": ("Conditions", "Token conditions"),
}


@dataclass(frozen=True)
class Column:
    """A column that a roster can have: a field of the sheet, or the character's name or such."""

    key: str
    title: str
    own: bool = False  # or else it is a field of the sheet
    # "both" fills the hit points and their maximum. "feet" is a speed whose bare numbers are feet.
    way: Literal["plain", "both", "feet"] = "plain"

    @property
    def id(self) -> str:
        """Names it among all of a game's columns, and is what a campaign remembers."""
        return f"{'own' if self.own else self.way}:{self.key}"


NAME = "own:name"
ROLE = "own:role"
SIZE = "own:size"
HIT_POINTS = "both:hp"
CURRENT_HIT_POINTS = "plain:hp"
MOST_HIT_POINTS = "plain:max_hp"


def columns_by_name(system: System) -> dict[str, Column]:
    """Return a game's columns, by the slug of each heading that names one.

    A field's key always names it, and its label does if nothing else has that. A field that
    names a character has no column: whom it names is a matter of play, in one campaign.
    """
    labels = [slug(field.label) for field in system.fields.values()]
    known = dict[str, Column]()
    fields = {}
    for (key, field), label in zip(system.fields.items(), labels, strict=True):
        if field.type == "character":
            continue
        is_unambiguous = labels.count(label) == 1 and (label == key or label not in system.fields)
        column = Column(key, field.label if is_unambiguous else key)
        fields[slug(key)] = column
        fields[slug(column.title)] = column
    for key, titles in _OWN_TITLES.items():
        free = [title for title in titles if slug(title) not in fields]
        known |= {slug(title): Column(key, free[0], own=True) for title in free}
    return known | fields


def columns_by_id(system: System) -> dict[str, Column]:
    """Return all that a file's column can fill in a game, in the order in which it is offered."""
    label = system.fields["hp"].label if system.has_hit_points else ""
    columns = []
    for column in dict.fromkeys(columns_by_name(system).values()):
        if column.id == CURRENT_HIT_POINTS:
            columns.append(Column("hp", label, way="both"))
            columns.append(Column("hp", f"{label}, current only"))
        elif column.id == MOST_HIT_POINTS:
            columns.append(Column("max_hp", f"{label}, maximum only"))
        else:
            columns.append(column)
        if not column.own and column.key == speed_field(system):
            columns.append(Column(column.key, f"{column.title}, from feet", way="feet"))
    return {column.id: column for column in columns}


def speed_field(system: System) -> str | None:
    """Return the key of the input that is a character's move in the game's unit, if one is."""
    move = system.turns.move.text if system.turns.move else ""
    read = re.findall(r"(?<![*/] )(?<![*/])@(\w+)\b(?! ?[*/])", move)  # and is not scaled
    inputs = [key for key in read if key in system.fields and not system.fields[key].formula]
    numbers = [key for key in inputs if system.fields[key].type in NUMERIC]
    if move.count("@") == 1:
        return next(iter(numbers), None)
    return next((key for key in numbers if key in ("speed", "move", "movement")), None)


def takes_several(column: Column, system: System) -> bool:
    """Return whether several of a file's columns can fill this one, as they can the notes."""
    return not column.own and system.fields[column.key].type == "notes"
