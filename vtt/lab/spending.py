"""What a fighter has used up, told from its sheet alone, in any game."""

from collections import Counter
from collections.abc import Iterator

from rules.sheets.sheet import Sheet
from rules.sheets.values import Values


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
            had = Counter[str]()
            for label, amount in _stock(first, key):
                had[label] += amount
            for label, amount in _stock(last, key):
                had[label] -= amount
            spent += had
        elif spec.type == "integer" and not spec.quiet:
            less = _whole(first.as_written, key) - _whole(last.as_written, key)
            spent += Counter({spec.label: less})
    return spent


def _stock(sheet: Sheet, key: str) -> Iterator[tuple[str, int]]:
    """Yield all that can run out in a list, each with its label."""
    spec = sheet.specs[key]
    for item in sheet.items(key):
        yield item.name, _whole(item, spec.stacks) if spec.stacks else 1
        for name, field in spec.fields.items():
            if field.formula or field.quiet or name in (spec.stacks, spec.held):
                continue
            label = f"{item.name} ({field.label.lower()})"
            if field.type == "integer":
                yield label, _whole(item, name)
            elif field.type == "flag":
                yield label, -_whole(item, name)


def _whole(values: Values, key: str) -> int:
    value = values.value(key)
    return int(value) if isinstance(value, int) else 0
