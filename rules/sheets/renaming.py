"""Carrying stored values from one version of a game to another."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from msgspec.structs import replace

from rules.schema.outline import ConditionOutline, FieldOutline, GameOutline, earlier_keys
from rules.sheets.applied import Applied
from rules.sheets.fields import default_of

Fields = Mapping[str, FieldOutline]
Outlines = Mapping[str, FieldOutline] | Mapping[str, ConditionOutline]


class Renaming:
    """What has become of each field, condition and choice between two outlines."""

    def __init__(self, old: GameOutline, new: GameOutline) -> None:
        self._old = old
        self._new = new
        self._fields = new_keys(old.fields, new.fields)
        self._conditions = new_keys(old.conditions, new.conditions)

    def values(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Return a character's values as the new version needs them."""
        return self._carried_values(stored, self._old.fields, self._new.fields, keep_defaults=True)

    def shared(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Return the shared sheet's values as the new version needs them."""
        old = self._old.shared.fields
        new = self._new.shared.fields
        return self._carried_values(stored, old, new, keep_defaults=True)

    def house_rules(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Return the table's settings as the new version needs them."""
        old = self._old.house_rules
        new = self._new.house_rules
        return self._carried_values(stored, old, new, keep_defaults=False)

    def conditions(self, applied: Iterable[Applied]) -> tuple[Applied, ...]:
        """Return a character's conditions under their new keys, each only once."""
        new_names = self._conditions
        renamed = (replace(each, name=new_names.get(each.name, each.name)) for each in applied)
        return tuple({each.name: each for each in renamed}.values())

    def roll(self, text: str) -> str:
        """Return a saved roll, such as d20 + @attack, with the new keys."""
        keys = self._conditions | self._fields
        return re.sub(r"(?<=@)\w+", lambda found: keys.get(found[0], found[0]), text)

    def gone(self) -> list[str]:
        """Return the labels of the fields, conditions and choices that nothing has replaced."""
        old = self._old
        new = self._new
        labels = [
            *_gone_labels(old.fields, new.fields),
            *_gone_labels(old.shared.fields, new.shared.fields),
            *_gone_labels(old.house_rules, new.house_rules),
            *_gone_labels(old.conditions, new.conditions),
        ]
        for before, after in self._kept_fields():
            labels += _gone_labels(before.fields, after.fields)
            kept = {*after.choices, *self._new_choices(before, after)}
            labels += [f"{after.label}: {each}" for each in before.choices if each not in kept]
        return labels

    def reworked(self) -> list[str]:
        """Return the labels of the values that may now come out otherwise for the same inputs."""
        labels = [
            after.label
            for before, after in self._kept_fields()
            if self.roll(f"{before.formula} {before.start}") != f"{after.formula} {after.start}"
        ]
        rules = _matching_fields(self._old.house_rules, self._new.house_rules)
        labels += [after.label for before, after in rules if before.default != after.default]
        return list(dict.fromkeys(labels))

    def _kept_fields(self) -> Iterator[tuple[FieldOutline, FieldOutline]]:
        """Yield each field that both versions have, those of items too."""
        own = _matching_fields(self._old.fields, self._new.fields)
        shared = _matching_fields(self._old.shared.fields, self._new.shared.fields)
        for before, after in (*own, *shared):
            yield before, after
            yield from _matching_fields(before.fields, after.fields)

    def _carried_values(
        self, stored: Mapping[str, Any], old: Fields, new: Fields, keep_defaults: bool
    ) -> dict[str, Any]:
        """Return stored values under their new keys, with renamed choices renamed.

        With `keep_defaults`, an old default is stored where the new one would change the value.
        """
        moves = new_keys(old, new)
        values = _under_new_keys(stored, moves, old, new)
        origins = {key: was for was, key in moves.items() if was in old}
        for key, after in new.items():
            before = old.get(origins.get(key, key))
            if before is None or before.type != after.type:
                continue
            value = values.get(key)
            if value is None and keep_defaults:
                value = self._lost_default(before, after)
            if value is not None:
                values[key] = self._carried_value(value, before, after)
        return values

    def _carried_value(self, value: Any, before: FieldOutline, after: FieldOutline) -> Any:
        """Return one field's value with its choice renamed, or its items carried over."""
        if after.type == "choice" and isinstance(value, str):
            return self._new_choices(before, after).get(value, value)
        if after.type == "list" and isinstance(value, list):
            return [
                self._carried_values(item, before.fields, after.fields, keep_defaults=True)
                if isinstance(item, dict)
                else item
                for item in value
            ]
        return value

    def _lost_default(self, before: FieldOutline, after: FieldOutline) -> Any:
        """Return the value that a sheet had by default, if the new default would change it."""
        if any(each.formula is not None or each.start is not None for each in (before, after)):
            return None
        default = _default(before)
        return None if self._carried_value(default, before, after) == _default(after) else default

    def _new_choices(self, before: FieldOutline, after: FieldOutline) -> dict[str, str]:
        """Return the new name of each renamed choice.

        That is the one that `choices_were` gives, or the new key of the field or condition that
        it names, or else the new choice that stands in its place in the list.
        """
        gone = [each for each in before.choices if each not in after.choices]
        fresh = [each for each in after.choices if each not in before.choices]
        named = self._conditions | self._fields
        renamed = {each: named[each] for each in gone if named.get(each) in after.choices}
        for choice, were in after.choices_were.items():
            renamed |= {was: choice for was in earlier_keys(were) if was not in after.choices}
        matcher = SequenceMatcher(None, before.choices, after.choices, autojunk=False)
        for kind, start, end, new_start, new_end in matcher.get_opcodes():
            if kind != "replace" or end - start != new_end - new_start:
                continue
            replaced = before.choices[start:end]
            replacements = after.choices[new_start:new_end]
            for was, choice in zip(replaced, replacements, strict=True):
                if was in gone and choice in fresh and choice not in renamed.values():
                    renamed.setdefault(was, choice)
        return renamed


def new_keys(old: Outlines, new: Outlines) -> dict[str, str]:
    """Return the new key of each renamed part, by its old key.

    A new key stands for those that its `was` names, or else for a vanished one with its label.
    Going back to the text before a renaming is one too.
    """
    vanished = {key: part for key, part in old.items() if key not in new}
    moves: dict[str, str] = {}
    for key, part in new.items():
        known = old[key].earlier_keys if key in old else []
        earlier = [was for was in part.earlier_keys if was != key and was not in known]
        # If its own key is not new, `was` is only a note of some older renaming.
        earlier = [was for was in earlier if key not in old or was in old]
        moves |= dict.fromkeys([was for was in earlier if was in old] or earlier[-1:], key)
    for key, part in new.items():
        if key in old or any(was in old for was, to in moves.items() if to == key):
            continue
        for was, gone in vanished.items():
            if was not in moves and (gone.label == part.label or key in gone.earlier_keys):
                moves[was] = key
                break
    return moves


def _under_new_keys(
    stored: Mapping[str, Any], moves: Mapping[str, str], old: Fields, new: Fields
) -> dict[str, Any]:
    """Return stored values with each one moved to the key that `moves` gives for it."""
    values = dict(stored)
    for was in moves:
        if was in old and not (was in new and new[was].label == old[was].label):
            values.pop(was, None)
    for was, key in moves.items():
        # A value that has waited unseen under an earlier key does not replace a newer one.
        if was in stored and (was in old or key not in stored):
            values[key] = stored[was]
        elif was in old and key not in old:
            values.pop(key, None)
    return values


def _matching_fields(old: Fields, new: Fields) -> Iterator[tuple[FieldOutline, FieldOutline]]:
    """Yield each old field with the new field that it has become."""
    moves = new_keys(old, new)
    for key, before in old.items():
        if after := new.get(moves.get(key, key)):
            yield before, after


def _gone_labels(old: Outlines, new: Outlines) -> list[str]:
    moves = new_keys(old, new)
    return [part.label for key, part in old.items() if key not in new and key not in moves]


def _default(field: FieldOutline) -> Any:
    return default_of(field.type, field.default, field.choices)
