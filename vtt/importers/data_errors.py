"""Says in a GM's words what the decoder found wrong in a map's data."""

import re

_KINDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a group of values",
}


def explain_data_error(message: str) -> str:
    """Return msgspec's message as a place in the file and what is wrong there."""
    problem, _, path = message.partition(" - at `$")
    place = _describe_place(path)
    if found := re.match(r"Object missing required field `(.*)`", problem):
        return f"{place} has no {found[1]}"
    if found := re.match(r"Expected `(?:float|int)` ([<>]=?) (\S+)", problem):
        bound = {"<=": "at most", ">=": "at least", "<": "under", ">": "over"}[found[1]]
        return f"{place} is out of range, and must be {bound} {float(found[2]):,.12g}"
    if "out of range" in problem:
        return f"{place} is out of range"
    if re.match(r"Expected `array` of .*length", problem):
        return f"{place} has the wrong number of items"
    if found := re.match(r"Expected `([^`]*)`, got", problem):
        wanted = [_KINDS[kind] for kind in found[1].split(" | ") if kind in _KINDS]
        return f"{place} must be {' or '.join(wanted) or 'empty'}"
    return f"{place} has a value that it cannot have"


def _describe_place(path: str) -> str:
    """Return `.walls[0].c` as “walls > item 1 > c”, since people count from one."""
    steps = []
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        steps.append(key or f"item {int(index) + 1}")
    if not steps:
        return "the map"
    return f"“{' > '.join(steps)}”"
