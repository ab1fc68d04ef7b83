"""Taking a roster into the library."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from rules.numbers import listed, plural
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.importers.rosters.reading import Roster, RosterEntry
from vtt.operations.sheets import save_sheet
from vtt.queries.characters import library
from vtt.records import Character, usual_side

_MOST_NAMED = 12


def import_roster(campaign: Campaign, roster: Roster) -> tuple[list[Character], str]:
    """Take in a roster. Return its characters, and a report of what was added and overwritten.

    A row updates the library's character of the same name and role.
    """
    imported = []
    updated = []
    with campaign.step(f"Import {plural(len(roster.entries), 'character')}") as edit:
        unmatched: dict[str, list[Character]] = {}
        for each in library(campaign):
            unmatched.setdefault(each.name.casefold(), []).append(each)
        for entry in roster.entries:
            given = dict(entry.own)
            namesakes = unmatched.get(given["name"].casefold(), [])
            if character := _meant_by(given, namesakes):
                namesakes.remove(character)
                updated.append(character.name)
                del given["name"]
            else:
                role = given.get("role", "monster" if given.get("side") == "enemy" else "hero")
                character = Character(edit.new_id(), "", role, usual_side(role))
            # A condition that it already has keeps its timer.
            held = {each.name: each for each in character.conditions}
            wanted = given.get("conditions", held.values())
            given["conditions"] = tuple(held.get(each.name, each) for each in wanted)
            edit.put(replace(character, **given))
            # The second time, the row overrules what its conditions set as they began.
            for _ in range(2):
                save_sheet(campaign, _filled(campaign.sheet(character.id), entry))
            imported.append(campaign.get(Character, character.id))
    return imported, _report(len(imported) - len(updated), updated)


def _meant_by(row: Mapping[str, Any], namesakes: list[Character]) -> Character | None:
    """Return the one of a row's namesakes whose role, or failing that side, is the row's."""
    if "role" in row:
        return next((each for each in namesakes if each.role == row["role"]), None)
    if row.get("side") == "enemy":
        return next((each for each in namesakes if each.side != "party"), None)
    return next(iter(namesakes), None)


def _report(added: int, updated: list[str]) -> str:
    parts = []
    if added:
        parts.append(f"{plural(added, 'character')} added")
    if updated:
        names = updated[:_MOST_NAMED]
        if len(updated) > _MOST_NAMED:
            names.append(f"{len(updated) - _MOST_NAMED:,} more")
        parts.append(f"{len(updated):,} of the same name updated: {listed(names)}")
    return ", ".join(parts)


def _filled(sheet: Sheet, entry: RosterEntry) -> Sheet:
    """Return a sheet with a row's values.

    What follows from other values comes last, and is kept only where it differs from that.
    """
    specs = sheet.specs
    derived = [key for key in specs if key in entry.values and specs[key].formula]
    derived += [key for key in specs if key in entry.values and specs[key].start]
    for key, value in entry.values.items():
        sheet = sheet.with_value(key, None if key in derived else value)
    for key in derived:
        typed = sheet.with_value(key, entry.values[key])
        if typed.as_written.value(key) != sheet.as_written.value(key):
            sheet = typed
    return sheet
