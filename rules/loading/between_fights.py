"""Checks that a system's rests, coins and experience fit the rest of it."""

from collections.abc import Iterator

from rules.loading.known_names import check_name, check_optional
from rules.loading.lines import Fault, Path
from rules.schema.between_fights import COUNT_PARAM, Rest
from rules.schema.system import System
from rules.sheets.fields import NUMERIC


def between_fights_faults(system: System) -> Iterator[Fault]:
    """Yield each key of a rest, a coin or the experience that names what cannot serve."""
    for key, rest in system.rests.items():
        yield from _check_rest(system, rest, ("rests", key))
    numbers = [key for key, each in system.fields.items() if each.type in NUMERIC]
    meanings: dict[str, str] = {}
    for key, coin in system.coins.items():
        yield from check_name(("coins", key), key, "number field", numbers)
        for word in coin.words:
            path = "coins", key, "words"
            if not word.strip():
                yield Fault(path, "A coin’s word cannot be empty.")
            elif (other := meanings.setdefault(word.casefold(), key)) != key:
                yield Fault(path, f"“{word[:30]}” is a word for {other} already.")
    if experience := system.experience:
        yield from check_name(("experience", "field"), experience.field, "number field", numbers)


def _check_rest(system: System, rest: Rest, path: Path) -> Iterator[Fault]:
    actions = system.actions
    yield from check_name((*path, "action"), rest.action, "action", actions)
    yield from check_optional((*path, "spend"), rest.spend, "action", actions)
    for key, name in (("action", rest.action), ("spend", rest.spend)):
        if name in actions and actions[name].target == "required":
            yield Fault((*path, key), f"{name} is played by whoever rests, and needs no target.")
    if rest.spend in actions:
        count = actions[rest.spend].params.get(COUNT_PARAM)
        if count is None or count.type != "integer":
            message = f"{rest.spend} needs a whole number, params.{COUNT_PARAM}."
            yield Fault((*path, "spend"), message)
