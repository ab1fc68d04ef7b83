"""Checks that a name in a system file is one of those that it can be."""

from collections.abc import Iterable, Iterator

from rules.errors import suggest
from rules.loading.lines import Fault, Path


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
