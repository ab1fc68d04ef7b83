"""The shared sheet, as the players' screen shows it."""

from collections.abc import Callable, Iterator

from rules.dice.values import show_value
from rules.sheets.fields import NUMERIC
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values, applies
from vtt.drawables.players import SharedNumber, SharedView


def shared_view(sheet: Sheet, reword: Callable[[str], str]) -> SharedView | None:
    """Return the sheet's numbers and its items' clocks and boxes, or None if it is secret."""
    numbers = tuple(_numbers(sheet, reword)) if sheet.who.open else ()
    return SharedView(sheet.name, numbers) if numbers else None


def _numbers(sheet: Sheet, reword: Callable[[str], str]) -> Iterator[SharedNumber]:
    """Yield each number. An item whose whole name is marked as a secret is left out."""
    for key in _shown(sheet):
        if sheet.specs[key].type in NUMERIC:
            yield _number(sheet.label(key), sheet, key)
        for item in sheet.items(key):
            name = reword(item.name)
            drawn = [each for each in _shown(item) if item.specs[each].style]
            for each in drawn if name else ():
                yield _number(f"{name}, {item.label(each)}" if drawn[1:] else name, item, each)


def _shown(values: Values) -> list[str]:
    specs = values.specs.items()
    return [
        key for key, spec in specs if applies(spec.show, values) and values.value(key) is not None
    ]


def _number(label: str, values: Values, key: str) -> SharedNumber:
    spec = values.specs[key]
    if spec.style:
        filled, _, most = values.ticks(key)
        return SharedNumber(label, f"{filled}/{most}", spec.style, filled, most)
    text = show_value(values.value(key) or 0)
    return SharedNumber(label, spec.words.get(text, text))
