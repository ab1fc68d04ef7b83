"""Names that people type, and numbers for copies."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rules.errors import Refusal
from rules.numbers import listed, plural

MAX_NAME = 200
_NUMBER = re.compile(r" [0-9]{1,6}$")
# A pattern for the end of a name, and what replaces it in the plural. The first that fits is used.
_PLURAL_ENDINGS = {
    "(ed|s|dead)": r"\1",
    "([Hh]u|[Ss]ha|alis|[Rr]o|Ger|ai)man": r"\1mans",
    "([Mm])an": r"\1en",
    "lf": "lves",
    "([^aeiou])y": r"\1ies",
    "(ch|sh|x)": r"\1es",
}


def storable(text: str) -> str:
    """Return a text with NULs and lone surrogates replaced, so that it can be saved.

    A file's name, or its JSON, can hold them.
    """
    return text.encode(errors="replace").decode().replace("\0", " ")


def printable(text: str) -> str:
    """Return a stranger's text as one line, without characters that hide or reorder others."""
    shown = (each for each in text if each.isprintable() or each.isspace())
    return " ".join("".join(shown).split())


def clean_name(text: str) -> str:
    """Return a typed name with its spaces tidied, or refuse one that is empty or too long."""
    name = " ".join(storable(text).split())
    if not name:
        raise Refusal("A name cannot be empty.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name can have {MAX_NAME} characters at most.")
    return name


def name_from(text: str, otherwise: str) -> str:
    """Make a valid name from a text that nobody typed, such as a file's name.

    It is cut short enough to leave room for a number.
    """
    return clean_name(storable(text).strip()[: MAX_NAME - 10].strip() or otherwise)


@lru_cache(maxsize=4096)  # every view of a fight asks it of each fighter, several times
def unnumbered(name: str) -> str:
    """Return "Zombie" for "Zombie 2"."""
    return _NUMBER.sub("", name)


def by_kind_and_number(name: str) -> tuple[str, int]:
    """Return a key that sorts "Zombie 2" before "Zombie 10"."""
    kind = unnumbered(name)
    return kind.casefold(), int(name[len(kind) :] or 0)


def lone_names(names: Iterable[str]) -> dict[str, str]:
    """Return "Ogre" for "Ogre 1", and so for each first of a kind that has no other among these."""
    names = list(names)
    kinds = Counter(map(unnumbered, names))
    return {name: name[:-2] for name in names if name.endswith(" 1") and kinds[name[:-2]] == 1}


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Return a text with each of these names, where it stands whole, put as the other."""
    for name, other in names.items():
        text = other.join(re.split(rf"(?<!\w){re.escape(name)}(?!\w)", text))
    return text


def numbered(stem: str, taken: Iterable[str]) -> str:
    """Return the stem with a number one past the highest in use.

    A gap is never filled, or a newcomer would be taken for the one who left it.
    """
    found = map(re.compile(rf"{re.escape(stem)} ([0-9]{{1,6}})").fullmatch, taken)
    return f"{stem} {max((int(match[1]) for match in found if match), default=0) + 1}"


def unique(name: str, taken: Iterable[str]) -> str:
    """Return the name itself if it is free, or else numbered from 2 up."""
    names = set(taken)
    return numbered(name, names | {f"{name} 1"}) if name in names else name


def group_name(names: Iterable[str]) -> str:
    """Return one name for several, such as "Zombies" for Zombie 1 and Zombie 2."""
    stem, *others = dict.fromkeys(map(unnumbered, names))
    several = _plural_of(stem)
    return f"{several} and others" if others else several


def counted_names(names: Iterable[str], most: int | None = None) -> str:
    """Return names with their copies counted, such as "Mara and 3 Ghouls".

    Past the `most` kinds that are to be named, the rest are only counted.
    """
    by_kind: dict[str, list[str]] = {}
    for name in names:
        by_kind.setdefault(unnumbered(name), []).append(name)
    kinds = list(by_kind.values())
    words = [f"{len(each)} {group_name(each)}" if each[1:] else each[0] for each in kinds[:most]]
    if rest := sum(map(len, kinds[len(words) :])):
        words.append(plural(rest, "other"))
    return listed(words)


def _plural_of(name: str) -> str:
    for ending, changed in _PLURAL_ENDINGS.items():
        if re.search(f"{ending}$", name):
            return re.sub(f"{ending}$", changed, name)
    return f"{name}s"


def from_phone(hero_name: str) -> str:
    """Return the words that tell the GM whose player has done something."""
    return f"From {hero_name}’s phone"
