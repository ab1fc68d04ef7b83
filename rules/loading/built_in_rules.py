"""A game that leaves some of its actions to a shipped game's Python: its `based_on`."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from msgspec.structs import replace

from rules.loading.lines import Fault, Path
from rules.schema.actions import ActionSpec
from rules.schema.conditions import Condition
from rules.schema.fields import Field
from rules.schema.outline import earlier_keys
from rules.schema.system import System

T = TypeVar("T")


def built_in_actions(system: System) -> list[str]:
    """Return the keys of the actions that have no steps."""
    return [key for key, action in system.actions.items() if not action.steps]


def built_in_faults(system: System, base: System | None) -> Iterator[Fault]:
    """Yield what keeps a game's actions without steps from being played as its base plays them."""
    for key in built_in_actions(system):
        if base is None or key not in base.actions:
            yield Fault(("actions", key), f"The action {key} has no steps.")
        else:
            yield from _changed(
                system.actions[key].params, base.actions[key].params, ("actions", key, "params")
            )
    for key, action in system.actions.items():
        if action.bands and action.steps:
            message = "In an action with steps, give a lookup bands = true instead."
            yield Fault(("actions", key, "bands"), message)
    if base and built_in_actions(system):
        yield from _changed(system.fields, base.fields, ("fields",))
        yield from _changed(system.house_rules, base.house_rules, ("house_rules",))
        yield from _changed(system.conditions, base.conditions, ("conditions",))


def _changed(
    own: Mapping[str, Field | Condition], base: Mapping[str, Field | Condition], path: Path
) -> Iterator[Fault]:
    """Yield a fault for each key that the built-in rules know by another name or type."""
    for key, part in own.items():
        for old in earlier_keys(part.was):
            if old in base and old not in own:
                message = f"The built-in rules need the key {old}. Change only its label."
                yield Fault((*path, key), message)
        original = base.get(key)
        if isinstance(part, Field) and isinstance(original, Field):
            if part.type != original.type:
                yield Fault((*path, key), f"The built-in rules need {key} to be {original.type}.")
            yield from _changed(part.fields, original.fields, (*path, key, "fields"))


def with_built_in_parts(system: System, base: System) -> System:
    """Return a game with all that its base has and it lacks, since the built-in rules may read it.

    So it also goes on working when a later release gives those rules a new field, or steps.
    """
    if not built_in_actions(system):
        return system
    actions = {
        key: action if action.steps else _as_base_plays(action, base.actions[key])
        for key, action in system.actions.items()
    }
    hidden = {key: action for key, action in base.actions.items() if not action.offered}
    return replace(
        system,
        fields=_with_missing(system.fields, base.fields),
        house_rules=_with_missing(system.house_rules, base.house_rules),
        conditions=system.conditions | _lacking(system.conditions, base.conditions),
        tables=base.tables | system.tables,
        budgets=base.budgets | system.budgets,
        actions=actions | _lacking(actions, hidden),
    )


def _as_base_plays(action: ActionSpec, original: ActionSpec) -> ActionSpec:
    return replace(
        action,
        params=_with_missing(action.params, original.params),
        target=original.target,
        modifier=original.modifier,
        steps=original.steps,
        let=original.let | action.let,
        success=action.success or original.success,
    )


def _with_missing(own: dict[str, Field], base: dict[str, Field]) -> dict[str, Field]:
    whole = {
        key: replace(field, fields=_with_missing(field.fields, base[key].fields))
        for key, field in own.items()
        if key in base and field.fields
    }
    return own | whole | _lacking(own, base)


def _lacking(own: Mapping[str, object], base: Mapping[str, T]) -> dict[str, T]:
    return {key: part for key, part in base.items() if key not in own}
