"""The places where a system file uses a part by its key, which must follow when that changes."""

import re
from collections.abc import Iterator

from rules.editing.toml_text import with_key_renamed
from rules.loading.import_checks import clauses_by_list
from rules.loading.references import Holder, NameTree, names_at
from rules.loading.spans import Path, Span, plain_value, spans_of
from rules.loading.step_soundness import placed_steps
from rules.schema.steps import AddStep, ChangeStep, ConditionStep, LookupStep, SpawnStep
from rules.schema.system import System

_REFERENCE = re.compile(r"@([\w.]+)")
_WHO_KEYS = ("who", "by", "on", "near")  # of a step; they hold a name without its @


def settings_of(system: System, part: Path) -> list[Path]:
    """Return the keys and list entries that only set or show a part, and so can go with it."""
    key = str(part[-1])
    found: list[Path] = []
    match part:
        case ("fields", _):
            for place, section in enumerate(system.sheet):
                found += _entries(("sheet", place, "fields"), section.fields, key)
            for name, condition in system.conditions.items():
                found += _entries(("conditions", name, "resets"), condition.resets, key)
                found += [("conditions", name, how, key) for how in ("changes", "sets")]
            found += [("ready_made", n, "values", key) for n in range(len(system.ready_made))]
            found += [("coins", key)] if key in system.coins else []
            found += _entries(("library", "filters"), system.library.filters, key)
            found += _entries(("paper", "fields"), system.paper.fields if system.paper else [], key)
            found += _filled_by_readers(system, "", key)
        case ("fields", str(list_key), "fields", _):
            found += _filled_by_readers(system, list_key, key)
            found += [(*item, key) for item in items_of(system, list_key)]
        case ("shared", "fields", str(list_key), "fields", _):
            presets = system.shared.fields[list_key].presets
            found += [(*part[:3], "presets", place, key) for place in range(len(presets))]
        case ("conditions", _):
            for name, condition in system.conditions.items():
                found += _entries(("conditions", name, "ends"), condition.ends, key)
    return found


def _filled_by_readers(system: System, list_key: str, key: str) -> list[Path]:
    """Return where `[imports]` may fill a field of a list's items, or with "" of the sheet."""
    paths = (path for path, _, filled in clauses_by_list(system) if filled == list_key)
    return [(*path, verb, key) for path in paths for verb in ("set", "append")]


def items_of(system: System, list_key: str) -> Iterator[Path]:
    """Yield each item that the file has for a list: presets, those carried, and stand-ins."""
    for place in range(len(system.fields[list_key].presets)):
        yield ("fields", list_key, "presets", place)
    for owner, ready in enumerate(system.ready_made):
        for place in range(len(ready.values.get(list_key, ()))):
            yield ("ready_made", owner, "values", list_key, place)
    for name, action in system.actions.items():
        for key, param in action.params.items():
            if param.of == list_key and param.default:
                yield ("actions", name, "params", key, "default")


def with_part_renamed(text: str, system: System, part: Path, key: str) -> str:
    """Return the text of a sound system with a part under a new key, there and where it is used."""
    old = str(part[-1])
    uses = {*settings_of(system, part), *_naming_keys(system, part)}
    for span in reversed(spans_of(text)):
        start = span.value_start
        if start and text[start] in "\"'" and old in (value := text[start : span.end]):
            if span.path in uses and span.path[-1] != old and plain_value(text, span) == old:
                value = value.replace(old, key)
            else:
                value = _with_references_renamed(value, system, span, part, key)
            text = text[:start] + value + text[span.end :]
    for path in (*(each for each in uses if each[-1] == old), part):
        text = with_key_renamed(text, path, key)
    return text


def _entries(path: Path, names: list[str], key: str) -> list[Path]:
    return [(*path, place) for place, name in enumerate(names) if name == key]


def _naming_keys(system: System, part: Path) -> Iterator[Path]:
    """Yield the paths whose value, or whose own last key, may be the key of this part."""
    home, key = part[:-1], str(part[-1])
    if home == ("fields",):
        yield from (("creation", place, "field") for place in range(len(system.creation)))
        yield from (("conditions", name, "follows") for name in system.conditions)
        yield ("experience", "field")
        for name, action in system.actions.items():
            yield from (("actions", name, "params", param, "of") for param in action.params)
        yield ("paper", "flag")
        yield from _choices_of_fields(system, key)
        yield from (("library", "short_names", name) for name in system.library.short_names)
        yield from ((*path, "add") for path, _, _ in clauses_by_list(system))
    elif home == ("tables",):
        yield ("turns", "deck")
    elif len(home) > 2:
        yield from ((*home[:-1], name) for name in ("held", "stacks"))
    yield from _naming_keys_of_steps(system, home, key)


def _choices_of_fields(system: System, key: str) -> Iterator[Path]:
    """Yield where a field is one of a choice among fields, as for the ability that is tested."""
    groups = [
        (("fields",), system.fields),
        *((("fields", name, "fields"), each.fields) for name, each in system.fields.items()),
        *((("actions", name, "params"), each.params) for name, each in system.actions.items()),
    ]
    for home, fields in groups:
        for name, field in fields.items():
            if key in field.choices and set(field.choices) <= system.fields.keys():
                yield from _entries((*home, name, "choices"), field.choices, key)
                yield (*home, name, "default")
                if len(home) == 1:
                    yield from settings_of(system, ("fields", name))
                elif home[0] == "fields":
                    yield from settings_of(system, (*home, name))


def _naming_keys_of_steps(system: System, home: Path, key: str) -> Iterator[Path]:
    for name, action in system.actions.items():
        for step, path in placed_steps(action.steps, ("actions", name, "steps")):
            match step:
                case ConditionStep() if home == ("conditions",):
                    yield (*path, "name")
                case LookupStep() if home == ("tables",):
                    yield (*path, "table")
                case SpawnStep() if home == ("fields",):
                    yield (*path, "values", key)
                case AddStep() if home[-2:] == (step.to, "fields"):
                    yield (*path, "values", key)
                case ChangeStep() | AddStep():
                    named = step.field.text if isinstance(step, ChangeStep) else step.to
                    names = [*step.who.split("."), key]
                    if named == key and _places_of((*home, key), names, names_at(system, path)):
                        yield (*path, "field" if isinstance(step, ChangeStep) else "to")


def _with_references_renamed(value: str, system: System, span: Span, part: Path, key: str) -> str:
    def renamed(found: re.Match[str]) -> str:
        names = found[1].split(".")
        if part[-1] in names:
            for place in _places_of(part, names, names_at(system, span.path)):
                names[place] = key
        return found[0].replace(found[1], ".".join(names))

    is_who = "steps" in span.path and span.path[-1] in _WHO_KEYS
    return (re.compile(r"([\w.]+)") if is_who else _REFERENCE).sub(renamed, value)


def _places_of(part: Path, names: list[str], known: NameTree) -> list[int]:
    """Return which names of a reference, such as actor.gun.range, mean this part."""
    places = []
    for place, name in enumerate(names):
        if name == part[-1] and isinstance(known, Holder) and part[:-1] in known.homes:
            places.append(place)
        known = known.get(name, {})
    return places
