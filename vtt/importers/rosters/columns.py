"""What a roster's columns are called."""

from dataclasses import dataclass

from rules.schema.system import System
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


def columns_by_name(system: System) -> dict[str, Column]:
    """Return a game's columns, by the slug of each heading that names one.

    A field's key always names it, and its label does if nothing else has that.
    """
    labels = [slug(field.label) for field in system.fields.values()]
    known = dict[str, Column]()
    fields = {}
    for (key, field), label in zip(system.fields.items(), labels, strict=True):
        is_unambiguous = labels.count(label) == 1 and (label == key or label not in system.fields)
        column = Column(key, field.label if is_unambiguous else key)
        fields[slug(key)] = column
        fields[slug(column.title)] = column
    for key, titles in _OWN_TITLES.items():
        free = [title for title in titles if slug(title) not in fields]
        known |= {slug(title): Column(key, free[0], own=True) for title in free}
    return known | fields
