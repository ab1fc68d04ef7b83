"""Fits an example of the reference to a game that lacks what the example takes for granted."""

import re
import tomllib
from collections.abc import Mapping
from math import inf
from typing import Any

from rules.editing.draft import Draft
from rules.editing.toml_text import rewritten
from rules.errors import Refusal
from rules.loading.spans import Path

_HOMES = ("fields", "conditions", "actions")
_Parts = Mapping[tuple[str, str], Any]  # by their table and key


def with_parts_for(draft: Draft, example: str, base_game: str) -> tuple[Draft, list[Path]]:
    """Return a draft with the parts of the base game that an example needs, and their paths."""
    base = tomllib.loads(base_game)
    lacking = {
        (home, key): part
        for home in _HOMES
        for key, part in base.get(home, {}).items()
        if draft.at((home, key)) is None
    }
    needed = _mentioned(example, lacking)
    for path in list(needed):  # a word may be there by chance, as "test" often is
        fewer = {each: part for each, part in needed.items() if each != path}
        if _mistakes(draft, fewer, example) <= _mistakes(draft, needed, example):
            needed = fewer
    return _with_parts(draft, needed), list(needed)


def _mentioned(text: str, parts: _Parts) -> _Parts:
    """Return the parts whose keys are in a text, and those that these mention in turn."""
    words = set(re.findall(r"\w+", text))
    if "hp" in words or "max_hp" in words:  # a game has both or neither
        words |= {"hp", "max_hp"}
    found = {path: part for path, part in parts.items() if path[1] in words}
    rest = {path: part for path, part in parts.items() if path not in found}
    return {**found, **_mentioned(str(list(found.values())), rest)} if found else {}


def _mistakes(draft: Draft, parts: _Parts, example: str) -> float:
    try:
        return len(_with_parts(draft, parts).with_example(example)[0].mistakes())
    except Refusal:  # the file would not even have the right shape
        return inf


def _with_parts(draft: Draft, parts: _Parts) -> Draft:
    """Return a draft with some parts, and with a section of the sheet for the fields among them."""
    if not parts:
        return draft
    data = tomllib.loads(draft.text)
    for (home, key), part in parts.items():
        data.setdefault(home, {})[key] = part
    if fields := [key for home, key in parts if home == "fields"]:
        data["sheet"].append({"fields": fields})
    return Draft(rewritten(draft.text, data))
