"""What an area does to each of its victims, and the one line of the log that tells it.

A rule says which of its requests are about which victim. Their lines are folded only at the end,
once it is known which of their words the players may read.
"""

import re
from collections.abc import Sequence
from dataclasses import replace as replace_fields
from itertools import pairwise, starmap
from typing import Any, TypeVar

from msgspec.structs import replace

from rules.actions.log_lines import Line
from rules.actions.requests import Action, Fate, Lookup, Request, Roll, Say
from rules.sheets.sheet import Identity

T = TypeVar("T")
_BETWEEN = " · "
_TOLD_OUTCOME = re.compile(r": (fails|succeeds)( \(.*\))?$")
_OUTCOME_WORDS = {"a", "the", "save", "saves", "saved", "fails", "failure", "success", "succeeds"}


def about(victim: Identity, action: Action[T]) -> Action[T]:
    """Play a part of an action, with all its rolls and lines marked as being about one victim."""
    answer: Any = None
    while True:
        try:
            request = action.send(answer)
        except StopIteration as done:
            result: T = done.value
            return result
        answer = yield _marked(request, victim.id)


def _marked(request: Request, victim: int) -> Request:
    if isinstance(request, Lookup):
        return replace_fields(request, roll=replace_fields(request.roll, about=victim))
    return replace_fields(request, about=victim) if isinstance(request, Roll | Say) else request


def fared(victim: Identity, fate: Fate) -> Say:
    """Return the request that ends a victim's part."""
    return Say(lambda: victim.name, about=victim.id, fate=fate)


def fates_in(lines: Sequence[Line]) -> dict[int, Fate]:
    """Return how each victim fared, by id. Of several parts, the first has the test that counts."""
    fates: dict[int, Fate] = {}
    for line in lines:
        if line.fate and line.about is not None:
            first = fates.setdefault(line.about, replace(line.fate, damage=0))
            fates[line.about] = replace(first, damage=first.damage + line.fate.damage)
    return fates


def by_victim(lines: Sequence[Line]) -> list[Line]:
    """Return an entry's lines with all that is about each victim made into one."""
    fates = fates_in(lines)
    among_many = len(fates) > 1
    parts: dict[int, list[Line]] = {who: [] for who in fates}
    kept: list[Line | int] = []  # an id stands where that victim's line goes
    has_gone_on = False  # to a roll that is no part of the area, whose harm is in the totals too
    for line in lines:
        who = line.about
        has_gone_on = not line.fate and (has_gone_on or _is_later_roll(line, kept))
        if who is None or who not in fates or (has_gone_on and line.kind == "note"):
            kept.append(replace(line, about=None))
        elif line.fate:
            kept += [] if who in kept else [who]
        elif line.kind == "roll" and not _starts_with(fates[who].name, line.text or line.public):
            throw = None if among_many else line.public_throw
            kept.append(replace(line, about=None, public_throw=throw))
        else:
            parts[who].append(line)
    folded = [
        each if isinstance(each, Line) else _folded(fates[each], parts[each], among_many)
        for each in kept
    ]
    return [*starmap(_told_once, pairwise(folded)), *folded[-1:]]


def _is_later_roll(line: Line, kept: Sequence[Line | int]) -> bool:
    """Return whether a line is a roll about no victim that comes after some victim's part."""
    is_free_roll = line.kind == "roll" and line.about is None
    return is_free_roll and any(isinstance(each, int) for each in kept)


def _told_once(line: Line, following: Line) -> Line:
    """Return a roll's line without how it went, if the next says just that of its roller."""
    name = line.sum.partition(",")[0]
    if not (following.text.startswith(f"{name} ") and _repeats(line, following, name)):
        return line

    def bare(text: str) -> str:
        return text.removesuffix(": fails").removesuffix(": succeeds")

    return replace(line, text=bare(line.text), sum=bare(line.sum), public=bare(line.public))


def _folded(fate: Fate, lines: Sequence[Line], among_many: bool) -> Line:
    """Return a victim's line: in full, in short beside its first dice, and for the players."""
    name = fate.name
    full = [
        line.text
        for place, line in enumerate(lines)
        if not (place and _repeats(lines[place - 1], line, name))
    ]
    rolls = [line for line in lines if line.kind == "roll"]
    first = rolls[0] if rolls else Line("")
    states = (line.public for line in lines if line.kind == "condition" and line.public)
    return Line(
        _joined(name, full),
        "result",
        _joined(name, [line.public for line in lines]),
        first.dice,
        first.by,
        _joined(name, _in_short(fate, lines)),
        None if among_many else first.public_throw,
        fate=replace(fate, states=tuple(_without(name, each) for each in states)),
    )


def _in_short(fate: Fate, lines: Sequence[Line]) -> list[str]:
    """Return a victim's verdict and damage, and then whatever its lines say besides."""
    name = fate.name
    damage = f"{fate.damage:g}"
    tells_damage = re.compile(rf"takes {re.escape(damage)} (\w+ )?damage")
    said = [
        f"{name}: {fate.verdict}" if fate.verdict else "",
        f"{damage} damage" if fate.damage else "",
    ]
    is_first_test = bool(fate.verdict)
    for line, following in zip(lines, [*lines[1:], Line("")], strict=False):
        if line.kind == "roll":
            is_repeated = bool(following.text) and _repeats(line, following, name)
            said += [] if is_first_test or is_repeated else [line.sum]
            is_first_test &= is_repeated
        elif is_first_test and _words(line.text) <= _words(name) | _OUTCOME_WORDS:
            is_first_test = False
        elif not tells_damage.fullmatch(_without(name, line.text)):
            said.append(line.text)
    return said


def _repeats(roll: Line, line: Line, name: str) -> bool:
    """Return whether a line says no more than how the roll before it went, as that roll does."""
    if roll.kind != "roll" or line.kind == "roll" or not _TOLD_OUTCOME.search(roll.text):
        return False
    label = roll.sum.partition(":")[0]
    return _words(line.text) <= _words(f"{name} {label}") | _OUTCOME_WORDS


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _joined(name: str, texts: Sequence[str]) -> str:
    """Return sentences about someone as one that names them once. The first keeps its own words."""
    first, *rest = list(filter(None, texts)) or [f"{name} is unharmed"]
    if not _starts_with(name, first):
        first = f"{name}: {first}"
    return _BETWEEN.join([first, *(_without(name, each) for each in rest)])


def _starts_with(name: str, text: str) -> bool:
    return text.startswith((f"{name} ", f"{name},", f"{name}:"))


def _without(name: str, text: str) -> str:
    return text[len(name) :].lstrip(" ,:") if _starts_with(name, text) else text
