"""What the readers have made of one stat block so far. Any of it can be taken back."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from rules.errors import Refusal
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.fields import read_field
from rules.words import slug, without_brackets

_NOTHING = object()


class Misfit(Exception):
    """A clause does not hold: a word is in no table, or a value does not suit its field."""


class Filling:
    """A character's values as they are read, with a journal of each change."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.values: dict[str, Any] = {}
        self.own: dict[str, Any] = {}  # its name and role
        self.kept: dict[str, str] = {}  # the names that last for the whole stat block
        self.reported: dict[tuple[str, str], bool] = {}  # headings, and what stands under them
        self.journal: list[tuple[dict[Any, Any], Any, Any]] = []

    def put(self, holder: dict[Any, Any], key: Any, value: Any) -> None:
        self.journal.append((holder, key, holder.get(key, _NOTHING)))
        holder[key] = value

    def take_back(self, length: int) -> None:
        """Undo the changes that were made since the journal had that length."""
        while len(self.journal) > length:
            holder, key, before = self.journal.pop()
            if before is _NOTHING:
                del holder[key]
            else:
                holder[key] = before

    def set(self, holder: dict[str, Any], fields: Mapping[str, Field], key: str, text: str) -> None:
        """Store a text in a field of the sheet or of an item, as if it were typed there."""
        field = fields.get(key)
        if field is None or field.type in ("list", "character"):
            raise Misfit
        self.put(holder, key, text if field.type in ("text", "notes") else _typed(field, text))

    def append(
        self, holder: dict[str, Any], fields: Mapping[str, Field], key: str, text: str
    ) -> None:
        """Add a line to notes, or a part after a comma to a text, unless it is there."""
        if key not in fields or fields[key].type not in ("text", "notes"):
            raise Misfit
        between = "\n" if fields[key].type == "notes" else ", "
        before = holder.get(key, "")
        if text and text not in before.split(between):
            self.put(holder, key, f"{before}{between}{text}" if before else text)

    def add(self, list_key: str, start: Mapping[str, Any]) -> dict[str, Any]:
        """Add an item to a list, and return it."""
        item = dict(start)
        self.put(self.values, list_key, [*self.values.get(list_key, ()), item])
        return item

    def preset(self, list_key: str, name: str) -> Mapping[str, Any]:
        if (found := _presets_by_slug(self.system.fields[list_key]).get(slug(name))) is None:
            raise Misfit
        return found

    def item(self, list_key: str, words: str) -> Mapping[str, Any]:
        """Return the item that some words name: exactly, or loosely, or as part of just one name.

        Loosely, "claws" names "Claw (Bear Form Only)". As a part, "fist" names "Rotting Fist".
        """
        items: list[dict[str, Any]] = [
            each for each in self.values.get(list_key, ()) if each.get("name")
        ]
        for form in (slug, _stems):
            wanted = form(words)
            if found := next((each for each in items if form(each["name"]) == wanted), None):
                return found
        holding = [each for each in items if _stems(words) in _stems(each["name"])]
        if len({_stems(each["name"]) for each in holding}) != 1:
            raise Misfit
        return holding[0]


@lru_cache(maxsize=4096)
def _stems(name: str) -> str:
    """Return a name's words between spaces, without what is in brackets or any s at their ends."""
    words = slug(without_brackets(name)).split("_")
    return f" {' '.join(each.removesuffix('s') for each in words)} "


@lru_cache(maxsize=16)
def _presets_by_slug(field: Field) -> dict[str, Mapping[str, Any]]:
    return {slug(str(preset.get("name"))): preset for preset in field.presets}


@lru_cache(maxsize=4096)
def _typed(field: Field, text: str) -> Any:
    try:
        return read_field(field, text)
    except Refusal:
        raise Misfit from None
