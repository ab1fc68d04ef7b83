"""What a player can roll from their own sheet: its dice, its powers and its offered actions."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.schema.system import Section
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies, can_pick
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.rolls import RollRef
from vtt.queries.repertoire import first_uses
from vtt.secrecy.own_sheet import own_sheet
from vtt.secrecy.sheets import open_items


class SheetRoll(NamedTuple):
    """A die or a button on a sheet."""

    ref: RollRef
    key: str = ""  # of the value or the list that it stands at; "" for an action's button
    place: int | None = None  # of its item


def sheet_rolls(sheet: Sheet) -> Iterator[SheetRoll]:
    """Yield all that can be rolled from a sheet, which is an `own_sheet`."""
    for section in sheet.game.system.sheet:
        yield from section_rolls(sheet, section)


def find_roll(campaign: Campaign, hero_id: int, asked: RollRef) -> RollRef | None:
    """Return a roll with its item's true name, or None if the hero's phone shows no such roll."""
    rolls = sheet_rolls(own_sheet(campaign, hero_id))
    found = next((each for each in rolls if each.ref == asked), None)
    if found is None or found.place is None:
        return found.ref if found else None
    name = open_items(campaign.sheet(hero_id), found.key)[found.place].name
    specs = campaign.game.system.actions[asked.action].params
    params = found.ref.params
    return RollRef(
        asked.action, {key: name if specs[key].of else value for key, value in params.items()}
    )


def section_rolls(sheet: Sheet, section: Section) -> Iterator[SheetRoll]:
    """Yield the rolls of one block. An action that is secret, or the GM's alone, has none."""
    actions = sheet.game.system.actions
    for roll in _all_rolls(sheet, section):
        action = actions[roll.ref.action]
        if action.by_player and not action.secret:
            yield roll


def _all_rolls(sheet: Sheet, section: Section) -> Iterator[SheetRoll]:
    if section.style == "actions":
        yield from (SheetRoll(RollRef(key)) for key in sheet.actions(section.group))
        return
    action = sheet.game.system.actions.get(section.rolls) if section.style != "text" else None
    for key in section.fields:
        spec = sheet.specs[key]
        if not applies(spec.show, sheet):
            continue
        if action and spec.type != "list":
            params = action.params_for(key)
            if params or section.style == "tiles":
                yield SheetRoll(RollRef(section.rolls, params), key)
        for place, item in enumerate(sheet.items(key)):
            if action and can_pick(action, key, item):
                params = action.params_for(key, item.name)
                yield SheetRoll(RollRef(section.rolls, params), key, place)
        if spec.headings:
            yield from _powers(sheet, key)


def _powers(sheet: Sheet, key: str) -> Iterator[SheetRoll]:
    """Yield, for each item of a list of powers, the first action that takes it."""
    uses = first_uses(sheet, key)
    for place, item in enumerate(sheet.items(key)):
        if item.name in uses:
            action, param = uses[item.name]
            yield SheetRoll(RollRef(action, {param: item.name}), key, place)
