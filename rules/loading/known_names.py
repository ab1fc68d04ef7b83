"""Checks that a name in a system file is one of those that it can be."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from rules.errors import suggest
from rules.loading.lines import Fault, Path
from rules.schema.fields import Field
from rules.words import slug

_NEARLY_ALIKE = 0.8  # "Sowrd" is that like "Sword", and "Longsword" is not


def near_miss(name: str, known: Iterable[str]) -> str:
    """Return the known name that this one is a slip of the fingers from, or else "".

    One that adds words or a number to another, as "Sword +1" does, is no slip.
    """
    by_slug = {slug(each): each for each in known}
    wanted = slug(name)
    if wanted in by_slug:
        return ""
    others = [each for each in by_slug if not _is_variant(wanted, each)]
    swapped = [each for each in others if sorted(each) == sorted(wanted)]
    near = swapped or get_close_matches(wanted, others, n=1, cutoff=_NEARLY_ALIKE)
    return by_slug[near[0]] if near else ""


def _is_variant(one: str, other: str) -> bool:
    """Return whether two names differ by whole words that are no slips of each other."""
    words, others = set(one.split("_")), set(other.split("_"))
    if one.replace("_", "") == other.replace("_", ""):
        return False
    own, theirs = "_".join(sorted(words - others)), "_".join(sorted(others - words))
    is_swap = sorted(own) == sorted(theirs)
    return own.isdigit() or not (is_swap or get_close_matches(own, [theirs], cutoff=0.7))


def preset_names(field: Field) -> list[str]:
    return [str(each.get("name", "")) for each in field.presets]


def check_name(path: Path, name: str, what: str, known: Iterable[str]) -> Iterator[Fault]:
    """Yield a fault unless the name is among the known ones. `what` is the word for those."""
    if name not in known:
        yield Fault(path, f"There is no {what} “{name}”.{suggest(name, known)}")


def check_optional(path: Path, name: str, what: str, known: Iterable[str]) -> Iterator[Fault]:
    """Check a name that may be left empty."""
    if name:
        yield from check_name(path, name, what, known)


def check_names(
    path: Path, names: Iterable[str], what: str, known: Iterable[str]
) -> Iterator[Fault]:
    """Check each name in a list, or each key of a table."""
    for place, name in enumerate(names):
        here = (*path, place if isinstance(names, list) else name)
        yield from check_name(here, name, what, known)
