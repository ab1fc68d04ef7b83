"""Makes a system of a file's data, or says which key is at fault. msgspec's errors do not."""

import math
import types
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from rules.dice.nodes import DiceError
from rules.errors import suggest
from rules.loading.lines import Fault, Path
from rules.numbers import listed
from rules.schema.formulas import Formula, TextTemplate

_DEEPEST = 16
_WORDS = {
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number with a point",
    "`bool`": "true or false",
    "`array`": "a list in [ ]",
    "`object`": "a table in { }",
    "`object | null`": "a table in { }",
}


def converted(value: Any, kind: Any) -> Any:
    return msgspec.convert(value, kind, dec_hook=_expression)


def _expression(kind: type, value: Any) -> Formula | TextTemplate:
    if isinstance(value, list | dict):
        raise ValueError("this needs text in quotes")
    text = str(int(value) if isinstance(value, bool) else value)
    try:
        return TextTemplate(text) if kind is TextTemplate else Formula(text)
    except DiceError as error:
        raise ValueError(f"in “{text[:60]}”: {error}") from None


def oddities(value: Any, path: Path = ()) -> Iterator[Fault]:
    """What TOML allows and no game needs."""
    if len(path) > _DEEPEST:
        yield Fault(path, "This is nested too deeply.")
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from oddities(part, (*path, key))
    elif not isinstance(value, str | int | float):
        yield Fault(path, "A date or a time needs quotes.")
    elif not isinstance(value, str) and (abs(value) >= 1e12 or math.isnan(value)):
        yield Fault(path, "A number can have 12 digits at most.")


def faults_in(value: Any, kind: Any, path: Path = ()) -> list[Fault]:
    try:
        converted(value, kind)
    except msgspec.ValidationError as error:
        cause = (
            str(error)
            .partition(" - at `")[0]
            .replace("Expected", "this needs")
            .replace(", got", ", not")
        )
        for word, plain in _WORDS.items():
            cause = cause.replace(word, plain)
        key = next((each for each in reversed(path) if isinstance(each, str)), "The file")
        return list(_within(value, kind, path)) or [Fault(path, f"{key}: {cause.rstrip('.')}.")]
    return []


def _within(value: Any, kind: Any, path: Path) -> Iterator[Fault]:
    origin = get_origin(kind)
    parts = [each for each in get_args(kind) if each is not type(None)]
    if origin is Annotated or (origin in (Union, types.UnionType) and len(parts) == 1):
        yield from _within(value, parts[0], path)
    elif origin is Literal:
        yield _not_among(path, value, parts)
    elif origin is list and isinstance(value, list):
        yield from (
            f for i, each in enumerate(value) for f in faults_in(each, parts[0], (*path, i))
        )
    elif origin is dict and isinstance(value, dict):
        yield from (f for k, each in value.items() for f in faults_in(each, parts[1], (*path, k)))
    elif isinstance(value, dict):
        structs = [each for each in parts or [kind] if hasattr(each, "__struct_config__")]
        tagged = {each.__struct_config__.tag: each for each in structs}
        if len(tagged) > 1 and str(value.get("do")) not in tagged:
            yield _not_among((*path, "do"), value.get("do", ""), list(tagged))
        elif structs:
            yield from _in_struct(value, tagged.get(str(value.get("do")), structs[0]), path)


def _in_struct(value: dict[str, Any], kind: Any, path: Path) -> Iterator[Fault]:
    known = {each.name: each for each in msgspec.structs.fields(kind)}
    strange = [key for key in value if key not in known and key != kind.__struct_config__.tag_field]
    for key in strange:
        hint = suggest(key, known) or f" Here there can be {listed(list(known), 'or')}."
        yield Fault((*path, key), f"“{key}” is no key of this table.{hint}")
    for key, field in known.items():
        if key in value:
            yield from faults_in(value[key], field.type, (*path, key))
        elif field.required and not strange:
            yield Fault(path, f"“{key}” is missing{' here' if path else ''}.")


def _not_among(path: Path, value: Any, choices: list[str]) -> Fault:
    hint = suggest(str(value), choices)
    return Fault(path, f"{path[-1]} is {listed(choices, 'or')}, not “{str(value)[:30]}”.{hint}")
