"""Every way to choose in a text such as "Bite, 2*[Claw|Tail]", for a clause with `ways`."""

import re
from collections import Counter, deque
from collections.abc import Iterable

_MOST_WAYS = 240
_LONGEST = 2000
_MOST_DEEP = 30
_WORD = re.compile(r"[\[\]|,]|-?\d{1,2}\*|(?:[^\[\]|,\s][^\[\]|,]*)")

_Way = Counter[str]  # how many there are of each name


class _Unreadable(Exception):
    """The text is not in the notation, or has too many ways."""


def ways_in(text: str) -> list[str]:
    """Return each different way, as "Bite, Claw 2". There are none if the text cannot be read.

    A comma joins, | parts alternatives, and [ ] group. 2*X chooses X twice, each time freely.
    -1*X takes one away, and a way that does not have it to give is left out.
    """
    words = deque(each.strip() for each in _WORD.findall(text))
    try:
        if len(text) > _LONGEST:
            raise _Unreadable
        ways = _alternatives(words, 0)
    except _Unreadable:
        return []
    possible = (way for way in ways if not words and min(way.values(), default=-1) >= 0)
    return list(filter(None, map(_written, possible)))


def _written(way: _Way) -> str:
    return ", ".join(f"{name} {n}" if n > 1 else name for name, n in way.items() if n)


def _alternatives(words: deque[str], depth: int) -> list[_Way]:
    ways = _joined(words, depth)
    while words and words[0] == "|":
        words.popleft()
        ways = _different([*ways, *_joined(words, depth)])
    return ways


def _joined(words: deque[str], depth: int) -> list[_Way]:
    ways = [_Way()]
    while words and words[0] not in "|]":
        if words[0] == ",":
            words.popleft()
        else:
            ways = _sums(ways, _one(words, depth))
    return ways


def _one(words: deque[str], depth: int) -> list[_Way]:
    """Read a name or a group, with any count before it."""
    if not words or words[0] in "|]," or depth > _MOST_DEEP:
        raise _Unreadable
    word = words.popleft()
    if word == "[":
        ways = _alternatives(words, depth + 1)
        if not words:
            raise _Unreadable
        words.popleft()
        return ways
    if not re.fullmatch(r"-?\d{1,2}\*", word):
        return [_Way([word])]
    count = int(word[:-1])
    choices = _one(words, depth + 1)
    if count < 0:
        choices = [_Way({name: -n for name, n in way.items()}) for way in choices]
    ways = [_Way()]
    for _ in range(abs(count)):
        ways = _sums(ways, choices)
    return ways


def _sums(some: list[_Way], others: list[_Way]) -> list[_Way]:
    """Return each of some ways together with each of the others."""

    def together(one: _Way, other: _Way) -> _Way:
        both = one.copy()
        both.update(other)  # unlike +, this keeps counts below 0
        return both

    return _different(together(one, other) for one in some for other in others)


def _different(ways: Iterable[_Way]) -> list[_Way]:
    found: dict[frozenset[tuple[str, int]], _Way] = {}
    for way in ways:
        found.setdefault(frozenset(each for each in way.items() if each[1]), way)
    if len(found) > _MOST_WAYS:
        raise _Unreadable
    return list(found.values())
