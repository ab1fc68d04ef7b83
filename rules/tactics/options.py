"""The ways in which a fighter could do an action, with nothing that it lacks."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from rules.actions.attempt import Attempt
from rules.dice.values import show_value
from rules.schema.actions import ActionSpec
from rules.schema.fields import Field
from rules.sheets.fields import NUMERIC
from rules.sheets.values import applies, item_problems
from rules.tactics.fight_reads import fight_reads

_MOST_WAYS = 16  # of one action


class Way(NamedTuple):
    """Parameters for an action.

    A choice that no check or cost reads may be a circumstance for the GM to grant, such as
    advantage. So it is the fighter's own only if it pays with a lower chance than its `usual` way.
    """

    params: dict[str, Any]
    usual: dict[str, Any] | None = None


def ways_of(attempt: Attempt) -> Iterator[Way]:
    """Yield the ways that are worth weighing of an attempt with no parameters yet."""
    own: dict[str, list[Any]] = {}
    unpriced: dict[str, list[Any]] = {}
    for name, param in attempt.spec.params.items():
        if param.of:
            own[name] = _items(attempt, name, param)
        elif param.choices and not (param.formula or param.show):
            if _is_priced(attempt, name):
                own[name] = param.choices
            elif fight_reads(attempt.actor.game.system).is_rolled(attempt.action, name):
                unpriced[name] = param.choices
    own = {name: values for name, values in own.items() if values}
    for picked in islice(product(*own.values()), _MOST_WAYS):
        params = dict(zip(own, picked, strict=True))
        yield Way(params)
        for name, choices in unpriced.items():
            default = attempt.spec.params[name].default or choices[0]
            others = (each for each in choices if each != show_value(default))
            yield from (Way({**params, name: each}, params) for each in others)


def is_gms_tool(spec: ActionSpec) -> bool:
    """Return whether an action takes an amount that no sheet gives, as healing by hand does."""
    return any(
        param.type in (*NUMERIC, "dice") and not (param.start or param.formula or param.show)
        for param in spec.params.values()
        if param.type != "flag"
    )


def is_offered(attempt: Attempt) -> bool:
    return applies(attempt.spec.when, attempt.actor)


def _is_priced(attempt: Attempt, name: str) -> bool:
    system = attempt.actor.game.system
    exchange = system.turns.exchange
    is_weapon = exchange is not None and (attempt.action, name) == (exchange.like, exchange.choice)
    is_ours = attempt.spec.target == "none"  # with nobody to do it to, there is no circumstance
    return is_weapon or is_ours or fight_reads(system).is_checked(attempt.action, name)


def _items(attempt: Attempt, name: str, param: Field) -> list[list[str]]:
    """Return the picks for a parameter. Of presets, only those owned count, if any are."""
    owner = attempt.list_owner(param)
    items = attempt.options(name)
    if param.type == "preset" and (owned := {each.name for each in owner.items(param.list_key)}):
        items = [each for each in items if each.name in owned]
    picks = [[name] for name in dict.fromkeys(each.name for each in items)]
    if param.type != "items":
        return picks
    sound = [each.name for each in items if not item_problems(owner.specs[param.list_key], each)]
    return [[], *([sound] if len(sound) > 1 else []), *picks]
