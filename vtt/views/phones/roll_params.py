"""The parameters that a player may set on a phone, and the reading of what they set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rules.actions.amount import is_folded
from rules.actions.attempt import Attempt
from rules.actions.difficulties import changes_by, difficulties
from rules.actions.item_choice import preferred_items
from rules.dice.values import is_true, show_value
from rules.errors import Refusal
from rules.schema.fields import Field
from rules.sheets.fields import NUMERIC, read_field
from rules.sheets.values import applies
from vtt.drawables.phones.rolls import RollOption, RollParam
from vtt.text.typed_words import dice_as_typed

Typed = Mapping[str, str | Sequence[str]]  # by parameter


def read_params(bare: Attempt, typed: Typed) -> dict[str, Any]:
    """Return an attempt's parameters with those that a player has set, or refuse them.

    The attempt has only its actor's own sheet. Every item is named, so that none is picked by
    default from among those that the player does not know of.
    """
    params = dict(bare.params)
    for key, field in bare.asked_fields.items():
        if key in bare.params:
            continue
        if field.of:
            params |= _picked_items(replace(bare, params=params), key, typed.get(key))
        elif isinstance(text := typed.get(key), str) and text.strip() and _may_set(bare, field):
            marked = dice_as_typed(text) if field.type == "dice" else text
            params[key] = read_field(field, marked)
    return params


def roll_params(filled: Attempt, fixed: Mapping[str, Any]) -> Iterator[RollParam]:
    """Yield a control for each parameter, but for those that the sheet's die has `fixed`."""
    alone = replace(filled, target=filled.actor)
    values = alone.scope.params
    choice_label = alone.actor.game.system.choice_label
    for key, field in alone.asked_fields.items():
        if key in fixed or not (field.of or _may_set(alone, field)):
            continue
        if not applies(field.show, values) or is_folded(alone, key):
            continue
        label = field.label[:1].upper() + field.label[1:]
        if field.of:
            yield from _item_control(alone, key, label)
        elif field.type == "choice":
            options = tuple(RollOption(each, choice_label(each)) for each in field.choices)
            says_what_for = key == next(iter(alone.fields))
            yield RollParam(key, label, "one", str(values.value(key)), options, says_what_for)
        elif field.type == "flag":
            yield RollParam(key, label, "flag", "yes" if is_true(values.value(key) or 0) else "no")
        else:
            is_awaited = key == alone.awaited_param()
            present = values.value(key)
            is_unset = is_awaited or key in lacking_difficulties(alone)
            value = "" if is_unset or present is None else show_value(present)
            is_main = bool(field.needed) and (is_awaited or key in filled.params)
            if field.type in NUMERIC:
                yield RollParam(key, label, "number", value, is_main=is_main)
            elif is_main:
                yield RollParam(key, label, "text", value, is_main=True)


def lacking_difficulties(attempt: Attempt) -> list[str]:
    """Return the numbers to beat that nobody has set.

    Their defaults are only guesses, and a verdict by one may well be wrong.
    """
    return [
        key
        for key in difficulties(attempt.flow)
        if key not in attempt.params and applies(attempt.fields[key].show, attempt.scope.params)
    ]


def why_not_unjudged(attempt: Attempt) -> str:
    """Return why an action cannot be played for its total alone: a change hangs on the verdict."""
    lacking = lacking_difficulties(attempt)
    if not (lacking and changes_by(attempt.flow, lacking)):
        return ""
    fields = [attempt.fields[key] for key in lacking]
    labels = " and ".join(f"“{each.label}”" for each in fields)
    if all(_may_set(attempt, each) for each in fields):
        return f"Ask the GM for {labels}, and set it under Adjust."
    return f"Only the GM can set {labels}. Ask the GM to roll this."


def adjustments(filled: Attempt, fixed: Mapping[str, Any]) -> Iterator[str]:
    """Yield, in words, each of the folded controls that a player has set to something unusual."""
    shown = [each for each in roll_params(filled, fixed) if not each.is_main]
    keys = {each.key for each in shown}
    untouched = {key: value for key, value in filled.params.items() if key not in keys}
    usual = {each.key: each.value for each in roll_params(replace(filled, params=untouched), fixed)}
    for param in shown:
        if param.key in filled.params and param.value != usual.get(param.key):
            labels = (each.label for each in param.options if each.value == param.value)
            yield f"{param.label}: {next(labels, param.value)}"


def _may_set(attempt: Attempt, field: Field) -> bool:
    """Return whether a parameter is theirs: a simple one, owing nothing to another's sheet."""
    if field.by_player is False:
        return False
    is_simple = field.type in (*NUMERIC, "flag", "choice") or field.needed is not None
    formulas = filter(None, (field.start, field.show, field.min, field.max))
    reads = {ref.path[0] for each in formulas for ref in attempt.flow.first_hand(each)}
    is_own = reads.isdisjoint(("target", "targets", "others", "shared", "door"))
    return is_simple and is_own and field.formula is None


def _names_of_items(attempt: Attempt, key: str) -> list[str]:
    return list(dict.fromkeys(item.name for item in attempt.options(key)))


def _picked_items(attempt: Attempt, key: str, typed: str | Sequence[str] | None) -> dict[str, Any]:
    field = attempt.fields[key]
    names = _names_of_items(attempt, key)
    if typed is None:
        is_needed = field.type == "item" or (field.type == "preset" and not field.optional)
        picked = names[:1] if is_needed else preferred_items(attempt, key)
    else:
        picked = list(filter(None, [typed] if isinstance(typed, str) else typed))
    if not set(picked) <= set(names) or (len(picked) > 1 and field.type != "items"):
        raise Refusal("That is no longer on the sheet")
    if not picked:
        return {}
    return {key: picked[0] if field.type == "preset" else picked}


def _item_control(attempt: Attempt, key: str, label: str) -> Iterator[RollParam]:
    field = attempt.fields[key]
    options = tuple(RollOption(name, name) for name in _names_of_items(attempt, key))
    if not options:
        return
    picked = tuple(item.name for item in attempt.picked(key))
    if field.type == "items":
        yield RollParam(key, label, "several", picked, options, is_main=True)
        return
    if field.type == "preset" and field.optional:
        options = (RollOption("", "None"), *options)
    yield RollParam(key, label, "one", next(iter(picked), ""), options, is_main=True)
