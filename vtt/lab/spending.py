"""What a fighter has used up, told from its sheet alone, in any game."""

from collections import Counter

from rules.sheets.sheet import Sheet
from rules.sheets.values import Values

_LEFT = {"integer": 1, "flag": -1}  # by type of field: a flag is set as something is used


def spent_between(first: Sheet, last: Sheet) -> Counter[str]:
    """Return, by label, how much less a character has than it had, hit points apart.

    That is a number of its own that has gone down, such as luck, and an item that is gone, is
    fewer, holds less, or has been marked as used.
    """
    spent = Counter[str]()
    for key, spec in first.specs.items():
        if key == "hp" or first.stored.get(key) == last.stored.get(key):
            continue
        if spec.type == "list":
            spent += _counts(first, key) - _counts(last, key)
            kept = {item.name for item in last.items(key)}
            spent += _less(_contents(first, key, kept), _contents(last, key, kept))
        elif spec.type == "integer" and not spec.quiet:
            less = _whole(first.as_written, key) - _whole(last.as_written, key)
            spent += Counter({spec.label: less})
    return spent


def _counts(sheet: Sheet, key: str) -> Counter[str]:
    """Return how many there are of each item of a list, by name."""
    stacks = sheet.specs[key].stacks
    counts = Counter[str]()
    for item in sheet.items(key):
        counts[item.name] += _whole(item, stacks) if stacks else 1
    return counts


def _contents(sheet: Sheet, key: str, names: set[str]) -> dict[str, int]:
    """Return, by label, all that can run out in the first item of each of these names."""
    spec = sheet.specs[key]
    contents: dict[str, int] = {}
    for item in (each for each in sheet.items(key) if each.name in names):
        for name, field in spec.fields.items():
            if field.formula or field.quiet or name in (spec.stacks, spec.held):
                continue
            if sign := _LEFT.get(field.type):
                contents.setdefault(
                    f"{item.name} ({field.label.lower()})", sign * _whole(item, name)
                )
    return contents


def _less(had: dict[str, int], has: dict[str, int]) -> Counter[str]:
    return Counter({label: had[label] - has[label] for label in had if had[label] > has[label]})


def _whole(values: Values, key: str) -> int:
    value = values.value(key)
    return int(value) if isinstance(value, int) else 0
