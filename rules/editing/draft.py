"""A system file as a form sees it: parts that can be added, changed, renamed and removed."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import count
from typing import Any

import msgspec

from rules.editing.toml_text import rewritten
from rules.editing.uses import items_of, settings_of, with_part_renamed
from rules.errors import Refusal
from rules.loading.lines import Mistake, located
from rules.loading.references import unknown_names
from rules.loading.shape import convert
from rules.loading.spans import Path
from rules.loading.system_files import UnreadableSystem, read_system
from rules.schema.outline import earlier_keys
from rules.schema.system import System
from rules.words import slug

_READ_BY_THE_PROGRAM = {("fields", "hp"), ("fields", "max_hp")}
_SHEET_NAMES = ("id", "hero", "rule", "table")  # every sheet has these


class Draft:
    """A system file's text, whose tables all have the right shape. A change gives a new draft."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_sound = True
        try:
            self.system = read_system(text)
        except UnreadableSystem as refusal:
            self.is_sound = False
            try:
                self.system = convert(tomllib.loads(text), System)
            except (ValueError, RecursionError, msgspec.ValidationError):
                raise refusal from None
        self._data = tomllib.loads(text)

    def at(self, path: Path) -> Any:
        """Return what the file says at a path, or None."""
        return _at(self._data, path)

    def mistakes(self) -> list[Mistake]:
        """Return the mistakes that can be found at once, without playing the game."""
        try:
            return located(self.text, list(unknown_names(read_system(self.text))))
        except UnreadableSystem as refusal:
            return refusal.mistakes

    def free_key(self, home: Path, label: str) -> str:
        """Return a key for a new part of a table, made from its label."""
        stem = "_".join(re.findall("[a-z0-9]+", _without_accents(label))) or "value"
        stem = stem if stem[0].isalpha() else f"n{stem}"
        keys = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        return next(key for key in keys if key not in self._keys_taken(home))

    def check_key(self, home: Path, key: str) -> None:
        """Refuse a key that a new part of this table cannot have."""
        if not re.fullmatch("[a-z][a-z0-9_]*", key):
            raise Refusal("A key has small letters, digits and _, and starts with a letter.")
        if key in self._keys_taken(home):
            raise Refusal(f"The key “{key}” is taken.")

    def changed(self, path: Path, values: Mapping[str, Any]) -> "Draft":
        """Return the draft with these keys of a part set, or removed for None.

        The part is made if it is not there. In a list, it then goes at the end.
        """
        data = deepcopy(self._data)
        part: Any = data
        for key, following in zip(path, (*path[1:], ""), strict=True):
            empty: Any = [] if isinstance(following, int) else {}
            if isinstance(key, int) and key == len(part):
                part.append(empty)
            part = part[key] if isinstance(key, int) else part.setdefault(key, empty)
        for key, value in values.items():
            if value is None:
                part.pop(key, None)
            else:
                part[key] = value
        return Draft(rewritten(self.text, data))

    def renamed(self, path: Path, key: str) -> "Draft":
        """Return the draft with a part under a new key, which every use of it follows.

        Where characters keep values by that key, `was` says what it has been.
        """
        home, old = path[:-1], str(path[-1])
        if key == old:
            return self
        self.check_key(home, key)
        if is_fixed(path):
            raise Refusal(f"The program reads “{old}” by that key. Its name can be anything.")
        if not self.is_sound:
            raise Refusal("A key can be changed once the file’s mistakes are mended.")
        draft = Draft(with_part_renamed(self.text, self.system, path, key))
        draft = draft._with_quoted_key_mended(old, key)
        if home == ("tables",):
            return draft
        were = [each for each in earlier_keys(self.at((*path, "was")) or "") if each != key]
        return draft.changed((*home, key), {"was": [*were, old] if were else old})

    def with_preset(self, path: Path, values: Mapping[str, Any]) -> "Draft":
        """Return the draft with a preset changed. Those who carry it follow its new name."""
        old = self.at((*path, "name"))
        draft = self.changed(path, values)
        if old and values.get("name") and path[0] == "fields":
            for item in items_of(self.system, str(path[1])):
                if item[0] == "ready_made" and slug(str(self.at((*item, "name")))) == slug(old):
                    draft = draft.changed(item, {"name": values["name"]})
        return draft

    def without(self, path: Path) -> "Draft":
        """Return the draft without a part, and without whatever only sets or shows it."""
        draft = self
        if path[:-1] == ("fields",):
            draft = self.on_section(str(path[-1]), None)
        data = deepcopy(draft._data)
        for each in (*reversed(settings_of(draft.system, path)), path):
            if _at(data, each) is not None:
                del _at(data, each[:-1])[each[-1]]
                is_optional = each[:-1] != ("fields",)
                if is_optional and not _at(data, each[:-1]):  # nor is an empty table left
                    del _at(data, each[:-2])[each[-2]]
        return Draft(rewritten(draft.text, data))

    def with_example(self, example: str) -> tuple["Draft", list[Path]]:
        """Return the draft with each key of a piece of TOML in its place, and those it replaced.

        Pasted, the piece would repeat tables that the file has. Lists such as [[sheet]] grow.
        """
        data = deepcopy(self._data)
        replaced = list(_merge(data, tomllib.loads(example), ()))
        return Draft(rewritten(self.text, data)), replaced

    def section_of(self, key: str) -> int | None:
        """Return the place of the first section of the sheet that shows a field."""
        editable = (each for each in enumerate(self.system.sheet) if each[1].style != "text")
        return next((place for place, each in editable if key in each.fields), None)

    def on_section(self, key: str, place: int | None) -> "Draft":
        """Return the draft with a field moved to a section of the sheet, or off the sheet.

        A section that this leaves with nothing to show goes.
        """
        old = self.section_of(key)
        if place == old:
            return self
        sheet = self.system.sheet
        draft = self
        if place is not None and key not in sheet[place].fields:
            draft = self.changed(("sheet", place), {"fields": [*sheet[place].fields, key]})
        if old is None:
            return draft
        rest = [each for each in sheet[old].fields if each != key]
        if rest or sheet[old].budgets or len(sheet) == 1:
            return draft.changed(("sheet", old), {"fields": rest})
        return draft.without(("sheet", old))

    def _with_quoted_key_mended(self, old: str, key: str) -> "Draft":
        """Return the draft with a key changed where it stands in quotes, and is now a mistake.

        Only the checker knows that 'level' in lookup(@skills, @name, 'level') is a key.
        """
        lines = self.text.split("\n")
        for mistake in self.mistakes():
            if f"“{old}”" in mistake.cause:
                lines[mistake.line - 1] = lines[mistake.line - 1].replace(f"'{old}'", f"'{key}'")
        return Draft("\n".join(lines))

    def _keys_taken(self, home: Path) -> set[str]:
        if home in (("fields",), ("conditions",)):  # a formula reads all these alike
            system = self.system
            return {*system.fields, *system.conditions, *system.budgets, *_SHEET_NAMES}
        return set(self.at(home) or ())


def is_fixed(path: Path) -> bool:
    """Return whether the program itself reads a part by its key, which so cannot change."""
    return path in _READ_BY_THE_PROGRAM or (len(path) > 3 and path[-2:] == ("fields", "name"))


def _merge(table: dict[str, Any], more: dict[str, Any], path: Path) -> Iterator[Path]:
    """Put keys into a table, and yield the path of each value that gives way."""
    for key, value in more.items():
        old = table.setdefault(key, value)
        if isinstance(old, dict) and isinstance(value, dict):
            yield from _merge(old, value, (*path, key))
        elif isinstance(old, list) and isinstance(value, list) and not path:
            old += [each for each in value if each not in old]
        elif old != value:
            table[key] = value
            yield (*path, key)


def _without_accents(label: str) -> str:
    return unicodedata.normalize("NFKD", slug(label)).encode("ascii", "ignore").decode()


def _at(data: Any, path: Path) -> Any:
    try:
        for key in path:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data
