"""Names that people type, and numbers for copies."""

import re
from collections.abc import Iterable

from rules.errors import Refusal

MAX_NAME = 200


def storable(text: str) -> str:
    """A file's name, or its JSON, can hold what is no character."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def clean_name(text: str) -> str:
    name = " ".join(storable(text).split())
    if not name:
        raise Refusal("A name cannot be empty.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name can have {MAX_NAME} characters at most.")
    return name


def name_from(text: str, otherwise: str) -> str:
    """For a name that nobody typed, such as a file's. It leaves room for a number."""
    return clean_name(storable(text).strip()[: MAX_NAME - 10].strip() or otherwise)


def file_stem(name: str) -> str:
    """One that every system takes."""
    return re.sub(r'[<>:"/\\|?*]', "_", name)[:60].strip(" .") or "Untitled"


def unnumbered(name: str) -> str:
    return re.sub(r" [0-9]{1,6}$", "", name)


def numbered(stem: str, taken: Iterable[str]) -> str:
    """One past the highest number in use, so that a gap is never filled by a stranger."""
    found = (re.fullmatch(rf"{re.escape(stem)} ([0-9]{{1,6}})", name) for name in taken)
    return f"{stem} {max((int(match[1]) for match in found if match), default=0) + 1}"


def unique(name: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return numbered(name, names | {f"{name} 1"}) if name in names else name


def group_name(names: Iterable[str]) -> str:
    """ "Zombies", for Zombie 1 and Zombie 2."""
    stem, *others = dict.fromkeys(map(unnumbered, names))
    endings = {
        "(ed|s|dead)": r"\1",
        "([Hh]u|[Ss]ha|alis|[Rr]o|Ger|ai)man": r"\1mans",
        "([Mm])an": r"\1en",
        "lf": "lves",
        "([^aeiou])y": r"\1ies",
        "(ch|sh|x)": r"\1es",
    }
    for ending, plural in endings.items():
        if re.search(f"{ending}$", stem):
            return re.sub(f"{ending}$", plural, stem) + " and others" * bool(others)
    return f"{stem}s" + " and others" * bool(others)
