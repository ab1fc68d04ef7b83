"""Taking a roster into the library."""

from msgspec.structs import replace

from rules.numbers import plural
from rules.sheet import Sheet
from vtt.campaign import Campaign
from vtt.operations.characters import library
from vtt.operations.sheets import save_sheet
from vtt.records import Character, usual_side
from vtt.rosters.reading import Entry, Roster


def import_roster(campaign: Campaign, roster: Roster) -> tuple[list[Character], str]:
    """A row whose name is in the library updates that character. Also gives what was done."""
    imported, updated = [], 0
    with campaign.step(f"Import {plural(len(roster.entries), 'character')}") as edit:
        waiting: dict[str, list[Character]] = {}
        for each in library(campaign):
            waiting.setdefault(each.name.casefold(), []).append(each)
        for entry in roster.entries:
            given = dict(entry.own)
            if namesakes := waiting.get(given["name"].casefold()):
                character, updated = namesakes.pop(0), updated + 1
                given.pop("role", None)  # its tokens depend on that
                del given["name"]
            else:
                role = given.get("role", "monster" if given.get("side") == "enemy" else "hero")
                character = Character(edit.new_id(), "", role, usual_side(role))
            held = {each.name: each for each in character.conditions}  # with their timers
            conditions = tuple(held.get(c.name, c) for c in given.get("conditions", held.values()))
            edit.put(replace(character, **given | {"conditions": conditions}))
            save_sheet(campaign, _filled(campaign.sheet(character.id), entry))
            imported.append(campaign.get(Character, character.id))
    said = [f"{plural(len(imported) - updated, 'character')} added"] * (updated < len(imported))
    said += [f"{updated:,} of the same name updated"] * bool(updated)
    return imported, ", ".join(said)


def _filled(sheet: Sheet, entry: Entry) -> Sheet:
    """What follows from other values comes last, and is kept only where it differs from that."""
    specs = sheet.specs
    following = [key for key in specs if key in entry.values and specs[key].formula]
    following += [key for key in specs if key in entry.values and specs[key].start]
    for key, value in entry.values.items():
        sheet = sheet.with_value(key, None if key in following else value)
    for key in following:
        typed = sheet.with_value(key, entry.values[key])
        if typed.as_written.value(key) != sheet.as_written.value(key):
            sheet = typed
    return sheet
