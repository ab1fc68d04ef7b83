"""What a roster's columns are called."""

from dataclasses import dataclass

from rules.schema.system import System
from rules.words import slug

# A character's own, each under the first of its names that the game has not taken.
_OWN = {
    "name": ("Name", "Character name", "Character"),
    "role": ("Role", "Library role"),
    "side": ("Side", "Token side"),
    "alias": ("Public name", "Alias"),
    "size": ("Token size",),
    "conditions": ("Conditions", "Token conditions"),
}


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    own: bool = False  # or else it is a field of the sheet


def columns_by_name(system: System) -> dict[str, Column]:
    """By slug. A field's key always names it, and its label does if nothing else has that."""
    labels = [slug(field.label) for field in system.fields.values()]
    known = dict[str, Column]()
    fields = {}
    for (key, field), label in zip(system.fields.items(), labels, strict=True):
        clear = labels.count(label) == 1 and (label == key or label not in system.fields)
        fields[slug(key)] = column = Column(key, field.label if clear else key)
        fields[slug(column.title)] = column
    for key, titles in _OWN.items():
        free = [title for title in titles if slug(title) not in fields]
        known |= {slug(title): Column(key, free[0], own=True) for title in free}
    return known | fields
