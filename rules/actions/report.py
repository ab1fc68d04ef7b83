"""Plays an attempt to its end, and says in words what it changed."""

from collections.abc import Mapping, Sequence
from functools import partial

import msgspec
from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup, Thrown
from rules.actions.fates import by_victim
from rules.actions.happenings import Happening, Push
from rules.actions.log_lines import Line
from rules.actions.requests import ClearCondition, Effect, Outcome, sheets_after
from rules.dice.values import member, show_value
from rules.numbers import Number, listed, plural
from rules.schema.fields import Field
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values
from rules.words import mid_sentence


class Report(msgspec.Struct, frozen=True):
    """An attempt that has been played: its outcome, the new sheets and the lines for the log."""

    outcome: Outcome
    sheets: Mapping[int, Sheet]  # afterwards, by character id
    narrative: list[Line]  # its rolls, and what the rule said
    changes: list[Line]  # to the sheets
    happenings: list[Happening]
    thrown: Thrown

    @property
    def lines(self) -> list[Line]:
        return by_victim(self.narrative + self.changes)


def resolve(attempt: Attempt, cup: Cup) -> Report:
    """Play an attempt with a cup, and report what came of it. Nothing is saved."""
    outcome = cup.play_restartable(partial(cup.guide, attempt) if cup.guide else attempt.play)
    before = {sheet.who.id: sheet for sheet in attempt.cast.values()}
    sheets, happenings = apply_outcome(attempt, outcome, cup.emitted)
    changes = [line for key, sheet in sheets.items() for line in describe(before[key], sheet)]
    return Report(outcome, sheets, cup.lines, changes, happenings, cup.thrown)


def apply_outcome(
    attempt: Attempt, outcome: Outcome, emitted: Sequence[Effect | Happening]
) -> tuple[Mapping[int, Sheet], list[Happening]]:
    """Return the sheets after an attempt, by character id, and what is left for the tabletop to do.

    An action with a cost uses up the condition that grants a free one, if the actor has it.
    """
    effects = [each for each in emitted if not isinstance(each, Happening)]
    if attempt.actor.free_action and attempt.costs:
        effects.insert(0, ClearCondition(attempt.actor.who.id, attempt.actor.free_action))
    happenings = [each for each in emitted if isinstance(each, Happening)]
    if any(isinstance(each, Push) for each in happenings):
        happenings.sort(key=partial(_farthest_pushed_first, attempt))
    return sheets_after(attempt.cast.values(), [*effects, *outcome.effects]), happenings


def _farthest_pushed_first(attempt: Attempt, happening: Happening) -> Number:
    """Return a key by which nobody is pushed against one who is about to be pushed on."""
    if not isinstance(happening, Push):
        return 0
    return -attempt.distances.get(happening.who, attempt.distance)


def describe(before: Sheet, now: Sheet) -> list[Line]:
    """Return log lines that say how a sheet has changed.

    The players may read the party's own numbers, and any condition that is no secret.
    """
    lines = _describe_fields(before, now)
    if now.who.open:
        lines = [replace(line, public=line.text) for line in lines]
    lines += _describe_named(before, now) + _describe_conditions(before, now)
    return [replace(line, about=now.who.id) for line in lines]


def _describe_named(before: Sheet, now: Sheet) -> list[Line]:
    """Describe whom its fields have come to name, for the GM alone: that one may be unseen."""
    on_sheet = {key for section in now.game.system.sheet for key in section.fields}
    return [
        Line(f"{now.name}: {_change_of(key, before, now)}")
        for key, field in now.specs.items()
        if field.type == "character" and key in on_sheet and not field.quiet
        if (before.stored.get(key) or "") != (now.stored.get(key) or "")
    ]


def describe_hand(before: Sheet, now: Sheet, key: str) -> list[Line]:
    """Return a line on a change of which item of a list is in hand, if there is one."""
    held = now.specs[key].held
    if not held:
        return []
    old = [item.name for item in before.items(key) if item.value(held)]
    new = [item.name for item in now.items(key) if item.value(held)]
    if old == new:
        return []
    return [Line(f"{now.name}: in hand {listed(old) or 'nothing'} → {listed(new) or 'nothing'}")]


def value_changes(before: Sheet, now: Sheet) -> list[str]:
    """Return a phrase for each change to a value that is no list, such as "STR 13 → 9"."""
    keys = (key for key in _listed_changes(before, now) if now.specs[key].type != "list")
    return [_change_of(key, before, now) for key in keys]


def _describe_fields(before: Sheet, now: Sheet) -> list[Line]:
    lines = []
    for key in _listed_changes(before, now):
        if now.specs[key].type == "list":
            lines += _describe_items(now.name, now.specs[key], before.items(key), now.items(key))
            lines += describe_hand(before, now, key)
        else:
            lines.append(Line(f"{now.name}: {_change_of(key, before, now)}"))
    return lines


def _listed_changes(before: Sheet, now: Sheet) -> list[str]:
    """Return the keys of the changed fields that are shown on the sheet."""
    on_sheet = {key for section in now.game.system.sheet for key in section.fields}
    return [key for key in _changed_keys(before, now) if key in on_sheet]


def _changed_keys(before: Values, now: Values) -> list[str]:
    """Return the keys of the fields that were written with a new value, and are not quiet."""
    return [
        key
        for key, field in now.specs.items()
        if before.stored.get(key) != now.stored.get(key)
        and not _is_quiet(field)
        and None not in (before.value(key), now.value(key))
        and before.value(key) != now.value(key)
    ]


def _change_of(key: str, before: Values, now: Values) -> str:
    label = mid_sentence(now.label(key))
    if now.specs[key].type == "flag":
        return f"{'now' if now.value(key) else 'no longer'} {label}"
    old, new = (each.worded(key, member(each, key)) or "none" for each in (before, now))
    return f"{label} {old} → {new}"


def _is_quiet(field: Field) -> bool:
    """Return whether a field's changes go unlisted. A character is left to `_describe_named`."""
    return field.quiet or field.type == "character"


def _describe_conditions(before: Sheet, now: Sheet) -> list[Line]:
    """Describe the conditions that began or were made longer, then those that ended."""
    lines = []
    system = now.game.system
    had = {each.name: each for each in before.conditions}
    has = {each.name: each for each in now.conditions}
    for name, held in has.items():
        if name not in had or (held.rounds or 0) > (had[name].rounds or 0):
            unit = "more action" if system.condition(name).takes_turns else "round"
            lasting = f" for {plural(held.rounds, unit)}" if held.rounds else ""
            text = f"{now.name}: {system.condition(name).label}"
            if held.secret:
                lines.append(Line(f"{text}{lasting}, in secret", "condition"))
            else:
                lines.append(Line(text + lasting, "condition", public=text))
    for name, held in had.items():
        # "No longer dying" would read as good news about the dead.
        if name not in has and not now.out and not system.condition(name).quiet:
            text = f"{now.name}: no longer {system.condition(name).label}"
            lines.append(Line(text, "result", public="" if held.secret else text))
    return lines


def _describe_items(
    whose: str, field: Field, before: list[Values], now: list[Values]
) -> list[Line]:
    """Describe the items that are gone or have changed, then the new ones. Names match them up."""
    lines = []
    unmatched = list(now)
    unchanged = set()
    for old in before:  # first, so that losing one of two namesakes does not change the other
        if same := next((item for item in unmatched if item.stored == old.stored), None):
            unmatched.remove(same)
            unchanged.add(old)
    for old in (each for each in before if each not in unchanged):
        new = next((item for item in unmatched if item.name == old.name), None)
        if new is None:
            lines.append(Line(f"{whose}: no longer has {old.name}"))
            continue
        unmatched.remove(new)
        keys = (key for key in _changed_keys(old, new) if key != field.held)
        lines += [Line(f"{whose}, {new.name}: {_change_of(key, old, new)}") for key in keys]
    for new in unmatched:
        count = new.value(field.stacks) if field.stacks else None
        many = "" if count is None or count == 1 else f" ({show_value(count)})"
        lines.append(Line(f"{whose}: now has {new.name}{many}"))
    return lines
