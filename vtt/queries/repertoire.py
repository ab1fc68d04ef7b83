"""What a character can do on its turn, spelled out weapon by weapon and power by power."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from rules.actions.attempt import Attempt
from rules.actions.own_checks import own_lacks
from rules.errors import Refusal
from rules.schema.actions import ActionSpec
from rules.schema.fields import Field
from rules.schema.formulas import holds
from rules.schema.system import System
from rules.sheets.paper import is_on_paper
from rules.sheets.sheet import SHARED_ID, Sheet
from rules.sheets.values import Values, item_summary
from vtt.campaign.campaign import Campaign

MORE = "More"


@dataclass(frozen=True)
class Deed:
    """An action, with one of the items that it can be done with if it takes any."""

    action: str
    label: str  # the action's
    param: str = ""  # the parameter that picks the item
    item: str = ""
    list_key: str = ""  # of the item's list
    summary: str = ""  # the item's, or else the action's help
    heading: str = ""  # under which it is offered
    rank: int = 0  # of that heading among its list's
    remaining: str = ""  # what is left of the item
    lack: str = ""  # why it could be done to nobody just now

    @property
    def name(self) -> str:
        return self.item or self.label

    @property
    def params(self) -> tuple[tuple[str, Any], ...]:
        return ((self.param, [self.item]),) if self.item else ()


class Drawer(NamedTuple):
    """Deeds that are offered in a menu, under their heading."""

    heading: str
    deeds: Sequence[Deed]


def has_powers(system: System) -> bool:
    """Return whether a game's deeds are picked by their items' names, and not by their actions."""
    return any(field.headings for field in system.lists.values())


def repertoire(campaign: Campaign, character_id: int) -> tuple[Deed, ...]:
    """Return what a character is offered: by heading, and else those that need a target first."""
    shared = campaign.sheet(SHARED_ID) if campaign.game.system.shared.fields else None
    return _repertoire(campaign.sheet(character_id), shared)


@lru_cache(maxsize=32)  # it is asked for at every move, and sheets seldom change
def _repertoire(sheet: Sheet, shared: Sheet | None) -> tuple[Deed, ...]:
    offered = sheet.actions()
    deeds = []
    for key in _targeted_first(offered):
        attempt = Attempt(key, sheet, shared=shared, fighting=True)
        try:
            deeds += list(_with_items(attempt)) or [_bare(attempt)]
        except Refusal:
            deeds.append(Deed(key, offered[key].label))  # its card says why
    if has_powers(sheet.game.system):
        deeds.sort(
            key=lambda each: (each.heading == MORE, each.rank, each.heading, _place(sheet, each))
        )
    return tuple(deeds)


def first_uses(sheet: Sheet, list_key: str) -> dict[str, tuple[str, str]]:
    """Return the action and the parameter of the first deed of each item of a list, by name.

    It is far quicker than the `repertoire`, which also says what each deed lacks.
    """
    uses: dict[str, tuple[str, str]] = {}
    for action in _targeted_first(sheet.actions()):
        attempt = Attempt(action, sheet, fighting=True)
        with suppress(Refusal):
            if (key := _item_param(attempt)) and attempt.fields[key].of == list_key:
                for item in attempt.options(key):
                    uses.setdefault(item.name, (action, key))
    return uses


def _targeted_first(actions: Mapping[str, ActionSpec]) -> list[str]:
    return sorted(actions, key=lambda key: actions[key].target != "required")


def _item_param(attempt: Attempt) -> str:
    return next((key for key, param in attempt.fields.items() if param.type == "item"), "")


def deeds_on_paper(campaign: Campaign, character_id: int) -> Iterator[Deed]:
    """Yield a deed for each of the game's presets that the player of a hero on paper may call."""
    sheet = campaign.sheet(character_id)
    for action, spec in sheet.game.system.actions.items():
        if spec.offered and (key := spec.item_param):
            for item in Attempt(action, sheet).on_paper_only(key):
                yield Deed(action, spec.label, key, item.name, spec.params[key].of)


def _place(sheet: Sheet, deed: Deed) -> tuple[int, int]:
    """Return where a deed's item is on the sheet. One with none comes after those."""
    shown = [key for section in sheet.game.system.sheet for key in section.fields]
    names = [item.name for item in sheet.items(deed.list_key)] if deed.list_key in shown else []
    if deed.item not in names:
        return len(shown), 0
    return shown.index(deed.list_key), names.index(deed.item)


def _bare(attempt: Attempt) -> Deed:
    """Return the deed of an action with no item.

    Among powers it waits in a menu, unless it is preferred, or is what a paper hero's powers are.
    """
    spec = attempt.spec
    deed = Deed(attempt.action, spec.label, summary=spec.help)
    stands_in = any(each.type == "item" and each.optional for each in spec.params.values())
    scope = replace(attempt, target=attempt.actor).scope if spec.prefer else None
    is_preferred = scope is not None and holds(spec.prefer, scope)
    if is_preferred or (stands_in and is_on_paper(attempt.actor)):
        return deed
    return replace(deed, heading=MORE) if has_powers(attempt.actor.game.system) else deed


def _with_items(attempt: Attempt) -> Iterator[Deed]:
    """Yield a deed for each item that the first parameter which takes one can pick."""
    if not (key := _item_param(attempt)):
        return
    list_key = attempt.fields[key].of
    field = attempt.actor.game.system.lists[list_key]
    for item in {each.name: each for each in attempt.options(key)}.values():
        lacks = own_lacks(replace(attempt, params={key: [item.name]}))
        yield Deed(
            attempt.action,
            attempt.spec.label,
            key,
            item.name,
            list_key,
            item_summary(field, item),
            *_heading_of(field, item),
            remaining=what_remains(field, item),
            lack=" ".join(lacks),
        )


def _heading_of(field: Field, item: Values) -> tuple[str, int]:
    for rank, phrase in enumerate(field.headings):
        if holds(phrase.when, item):
            return phrase.text.fill(item), rank
    return MORE if field.headings else "", 0


def what_remains(field: Field, item: Values) -> str:
    """Return what is left of an item, from its list's `remaining` phrases."""
    return " · ".join(each.text.fill(item) for each in field.remaining if holds(each.when, item))


def arranged(deeds: Sequence[Deed], room: int) -> list[Deed | Drawer]:
    """Return what to offer in about that many chips: the first deeds singly, the rest in menus."""
    groups: dict[str, list[Deed]] = {}
    for deed in deeds:
        groups.setdefault(deed.heading, []).append(deed)
    rest = groups.pop(MORE, [])
    free = room - len(groups) - bool(rest)
    offered: list[Deed | Drawer] = []
    for heading, group in groups.items():
        if len(group) - 1 <= free:
            offered += group
            free -= len(group) - 1
        elif heading:
            offered.append(Drawer(heading, group))
            free = -1  # or a later heading would be spelled out between two menus
        else:
            count = max(0, free + bool(rest))
            offered += group[:count]
            rest = group[count:] + rest
            free = -1
    return [*offered, Drawer(MORE, rest)] if rest else offered
