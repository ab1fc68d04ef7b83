"""The names that can follow an @ or a dot at some place in a system file, with their labels."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from rules.loading.references import Holder, names_at
from rules.loading.spans import Path, path_at, spans_of
from rules.loading.system_files import UnreadableSystem, read_system
from rules.schema.actions import ActionSpec
from rules.schema.conditions import Condition
from rules.schema.steps import all_steps, names_of
from rules.schema.system import System

_HALF_TYPED = re.compile(r"@((?:\w+\.)*\w*)$")
_ALWAYS_THERE = {
    "actor": "whoever acts",
    "target": "whom it is done to",
    "targets": "the target, and all in the area",
    "others": "all in the area but the target",
    "targeted": "whether there is a target",
    "distance": "to the target, in cells",
    "length": "to the target, in the game’s unit",
    "engaged": "whether in melee",
    "allies_beside": "how many allies are next to the target",
    "obscured": "whether an area hides the actor and the target from each other",
    "fighting": "whether a fight is on",
    "modifier": "the one-off modifier",
    "clock": "the campaign’s clock, in seconds",
    "door": "the door in reach",
    "shared": "the campaign’s sheet",
    "rule": "the house rules",
    "table": "the game’s tables",
    "owner": "whose it is",
    "value": "what it would be otherwise",
    "hero": "whether it is a hero",
    "id": "a number that is its alone",
    "conditions": "the keys of all its conditions",
    "causes": "the ids of those who put on each condition",
    "due": "when each timer runs out",
}


class Name(NamedTuple):
    """A name that a formula can read."""

    key: str
    label: str


def half_typed(before_cursor: str) -> list[str] | None:
    """Return the names of the reference that a text ends in: ["actor", "h"] for @actor.h."""
    found = _HALF_TYPED.search(before_cursor[-200:])
    return found[1].split(".") if found else None


def names_in_text(text: str, position: int, last_good: System) -> list[Name]:
    """Return the names that could end the reference which is being typed in a file.

    The value that it is in is unreadable for now, so the file is read with a 0 in its place. If
    that is not enough, the last version that could be read stands in.
    """
    typed = half_typed(text[:position])
    spans = spans_of(text)
    values = [
        each for each in spans if each.value_start and each.value_start < position <= each.end
    ]
    if typed is None or not values:
        return []
    system = last_good
    with suppress(UnreadableSystem):
        system = read_system(f'{text[: values[-1].value_start]}"0"{text[values[-1].end :]}')
    return names_for(system, path_at(spans, position), typed)


def names_for(system: System, path: Path, typed: list[str]) -> list[Name]:
    """Return the names that could end a half-typed reference in the formula at a path.

    Those whose key starts so come first, and then those that have it in their key or label.
    """
    system = _with_room_for(system, path)
    *before, start = (each.casefold() for each in typed)
    known = names_at(system, path)
    for name in before:
        known = known.get(name, {})
    labels = {} if before else _labels_in_action(system, path)
    if isinstance(known, Holder):
        for home in known.homes:
            labels |= {key: getattr(each, "label", "") for key, each in _at(system, home).items()}
    elif before:
        labels = dict.fromkeys(known, "")
    own = [key for key in labels if key in known]
    names = [
        Name(key, labels.get(key, _ALWAYS_THERE.get(key, "")))
        for key in dict.fromkeys([*own, *known])
        if key and not (path[:1] == ("fields",) and not before and key == path[-2])
    ]
    matching = [each for each in names if start in f"{each.key} {each.label.casefold()}"]
    return sorted(matching, key=lambda each: not each.key.startswith(start))


def _with_room_for(system: System, path: Path) -> System:
    """Return the system with a blank action or condition, if the path is in one that it lacks."""
    match path:
        case ("actions", str(key), *_) if key not in system.actions:
            blank = ActionSpec(label="", target="required")
            return replace(system, actions=system.actions | {key: blank})
        case ("conditions", str(key), *_) if key not in system.conditions:
            return replace(system, conditions=system.conditions | {key: Condition(label="")})
    return system


def _labels_in_action(system: System, path: Path) -> dict[str, str]:
    """Return a label for each name of the action that a path is in, the likeliest first."""
    if path[:1] != ("actions",) or len(path) < 2:
        return {}
    action = system.actions[str(path[1])]
    labels = {key: _ALWAYS_THERE[key] for key in ("actor", "target")}
    labels |= {key: param.label for key, param in action.params.items()}
    labels |= {key: formula.text for key, formula in action.let.items()}
    for step in all_steps(action.steps):
        labels |= dict.fromkeys(names_of(step), f"from the {step.__struct_config__.tag} step")
    return labels


def _at(part: Any, path: Path) -> Any:
    for key in path:
        part = part[key] if isinstance(part, dict) else getattr(part, str(key))
    return part
