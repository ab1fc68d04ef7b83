"""Taking a roster into the library, and remembering how the GM had it read."""

import dataclasses
import hashlib
import json
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace

from rules.combat.timers import settled
from rules.errors import Refusal
from rules.numbers import plural
from rules.sheets.fields import read_stored_number
from rules.sheets.named_characters import naming_nobody
from rules.sheets.sheet import Game, Sheet
from vtt.board.token_looks import fitted_to_sheet
from vtt.campaign.campaign import Campaign
from vtt.importers.reading import not_imported
from vtt.importers.rosters.answers import Role, RosterReading, TableReading
from vtt.importers.rosters.columns import columns_by_id
from vtt.importers.rosters.guessing import guess_reading
from vtt.importers.rosters.reading import (
    Roster,
    RosterGroup,
    read_rows,
    some_of,
)
from vtt.importers.rosters.tables import RosterFile, RosterTable
from vtt.importers.rosters.values import RosterEntry
from vtt.media.pictures import Watch
from vtt.queries.characters import library
from vtt.records.characters import Character, Token, usual_side

_ROWS_IN_A_PIECE = 25


def usual_reading(campaign: Campaign, file: RosterFile, role: Role | None = None) -> RosterReading:
    """Return how a file is read unless the GM says otherwise: as remembered, or else as guessed.

    `role` says what its rows are where they do not.
    """
    guessed = guess_reading(file, campaign.game.system)
    readings = []
    for table, guess in zip(file.tables, guessed.tables, strict=True):
        reading = _remembered(campaign, file, table, guess) or guess
        if role:
            reading = dataclasses.replace(reading, role=role, basis="chosen")
        readings.append(reading)
    return RosterReading(readings)


def remember_reading(campaign: Campaign, file: RosterFile, reading: RosterReading) -> None:
    """Keep the GM's reading of a file for the next one with the same columns."""
    for table, how in zip(file.tables, reading.tables, strict=True):
        if not table.has_header:  # nothing would show that another file has the same columns
            continue
        names = _column_names(table)
        kept = {
            "fills": {names[place]: column_id for place, column_id in how.fills.items()},
            "role": how.role,
            "assumed": how.basis == "assumed",
            "taken": how.is_taken,
        }
        campaign.bookmarks.keep_roster_reading(_key_of(file, table), kept)


def _remembered(
    campaign: Campaign, file: RosterFile, table: RosterTable, guess: TableReading
) -> TableReading | None:
    """Return the reading that was kept for a table's columns, if the game still has its fields."""
    kept = campaign.bookmarks.roster_reading(_key_of(file, table))
    if not kept or not columns_by_id(campaign.game.system).keys() >= set(kept["fills"].values()):
        return None
    names = enumerate(_column_names(table))
    fills = {place: kept["fills"][name] for place, name in names if name in kept["fills"]}
    if kept["assumed"]:  # the GM never said, so this file's own signs count
        return TableReading(fills, guess.role, guess.basis, kept["taken"])
    return TableReading(fills, kept["role"], "guessed", kept["taken"])


def _column_names(table: RosterTable) -> list[str]:
    """Return a name for each column that no other has, whatever their order and case."""
    seen = Counter[str]()
    names = []
    for heading in map(str.casefold, table.headings):
        seen[heading] += 1
        names.append(f"{heading} {seen[heading]}")
    return names


def _key_of(file: RosterFile, table: RosterTable) -> str:
    """Return what a table is remembered by: its columns, and its title if it is one of several."""
    title = table.title if len(file.tables) > 1 else ""
    return hashlib.sha256(json.dumps([title, *sorted(_column_names(table))]).encode()).hexdigest()


def prepare_roster(file: RosterFile, reading: RosterReading, game: Game, watch: Watch) -> Roster:
    """Read a file's rows, or refuse it by name if none can be. It touches no campaign."""
    try:
        return read_rows(file, reading, game.system, watch)
    except Refusal as reason:
        raise not_imported(file.name, reason) from None


class _Arrival(msgspec.Struct, frozen=True):
    """A row, with the role that it is to have and the library's character that it updates."""

    entry: RosterEntry
    role: str
    namesake: Character | None


def first_characters(campaign: Campaign, roster: Roster, most: int) -> list[Character]:
    """Return a roster's first characters as they would be stored. A new one has the id 0."""
    return [_character_of(campaign, each) for each in _arrivals(campaign, roster)[:most]]


def storing_roster(
    campaign: Campaign, roster: Roster
) -> Generator[float, None, tuple[list[Character], str]]:
    """Take in a roster a piece at a time, yielding the share that is done.

    It returns the characters, and a report of what was added and overwritten. The pieces only work
    out sheets. All is written after the last, in one step, so stopping early leaves nothing.
    """
    game = campaign.game
    clock = campaign.settings.clock
    _check_game(campaign, roster)
    planned = _arrivals(campaign, roster)
    worked_out = []
    for done, arrival in enumerate(planned):
        if done % _ROWS_IN_A_PIECE == 0:
            yield done / len(planned)
            _check_game(campaign, roster)
        worked_out.append(_character_of(campaign, arrival))
    with campaign.step(f"Import {plural(len(planned), 'character')}") as edit:
        arrivals = _arrivals(campaign, roster)  # the library may have changed meanwhile
        rules_changed = campaign.game is not game
        clock_moved = campaign.settings.clock != clock
        characters = []
        for arrival, as_planned, character in zip(arrivals, planned, worked_out, strict=True):
            if arrival != as_planned or rules_changed or (clock_moved and character.conditions):
                character = _character_of(campaign, arrival)
            characters.append(character if character.id else replace(character, id=edit.new_id()))
        edit.put(*characters)
    return characters, _report(arrivals)


def store_roster(campaign: Campaign, roster: Roster) -> tuple[list[Character], str]:
    """Take in a roster all at once, and return what `storing_roster` does."""
    storing = storing_roster(campaign, roster)
    while True:
        try:
            next(storing)
        except StopIteration as done:
            stored: tuple[list[Character], str] = done.value
            return stored


def _check_game(campaign: Campaign, roster: Roster) -> None:
    if campaign.game.system.fields.keys() != roster.system.fields.keys():
        raise Refusal("The game’s fields have changed since the roster was read. Import it again.")


def _arrivals(campaign: Campaign, roster: Roster) -> list[_Arrival]:
    """Match each row with the library's character that it updates, if there is one."""
    unmatched: dict[str, list[Character]] = {}
    for each in library(campaign):
        unmatched.setdefault(each.name.casefold(), []).append(each)
    placed = {token.character_id for token in campaign.find(Token)}
    return [each for group in roster.groups for each in _matched(group, unmatched, placed)]


def _matched(
    group: RosterGroup, unmatched: Mapping[str, list[Character]], placed: set[int]
) -> Iterator[_Arrival]:
    """Match one table's rows, and take their characters out of `unmatched`.

    A row updates the character of the same name and role. So a bestiary's Wolf leaves a hero of
    that name alone, unless the table as a whole is plainly about those who are in the library.
    """
    namesakes = [unmatched.get(each.own["name"].casefold(), []) for each in group.entries]
    is_update = group.basis == "assumed" and 2 * sum(map(bool, namesakes)) >= len(namesakes)
    corrects_role = (
        group.basis == "chosen"
        and len(namesakes) > 1
        and all(namesakes)
        and all(each.role != group.role and each.id not in placed for each in chain(*namesakes))
    )
    for entry, candidates in zip(group.entries, namesakes, strict=True):
        is_enemy = entry.own.get("side") == "enemy"
        role = entry.own.get("role", "monster" if is_enemy else group.role)
        fitting = [each for each in candidates if each.role == role]
        if "role" not in entry.own and not fitting:
            if is_enemy:
                fitting = [each for each in candidates if each.side != "party"]
            elif is_update or corrects_role:
                fitting = candidates
        namesake = next(iter(fitting), None)
        if namesake:
            candidates.remove(namesake)
            role = role if corrects_role else namesake.role
        yield _Arrival(entry, role, namesake)


def _character_of(campaign: Campaign, arrival: _Arrival) -> Character:
    """Return the character that a row makes or updates, without storing it."""
    given = {**arrival.entry.own, "role": arrival.role}
    values = naming_nobody(campaign.game.system.fields, arrival.entry.values)
    character = arrival.namesake
    if character is None or character.role != arrival.role:
        given.setdefault("side", usual_side(arrival.role))
    if character is None:
        character = Character(0, "", "hero", "party")
        _complete_hit_points(values, campaign.game)
    else:
        del given["name"]
        if arrival.entry.is_whole:
            given["inputs"] = _belongings(character, campaign.game)
            _complete_hit_points(values, campaign.game)
    # A condition that it already has keeps its timer.
    held = {each.name: each for each in character.conditions}
    wanted = given.get("conditions", held.values())
    given["conditions"] = tuple(held.get(each.name, each) for each in wanted)
    character = replace(character, **given)
    sheet = campaign.sheet_of(character)
    clock = campaign.settings.clock
    for _ in range(2):  # the second time, the row overrules what its conditions set as they began
        filled = _filled(sheet, values)
        sheet = settled(filled, sheet, clock, mid_turn=False)
        if sheet is filled:
            break
    character = replace(character, inputs=dict(sheet.stored), conditions=sheet.applied)
    if arrival.namesake is None:
        return fitted_to_sheet(character, sheet)
    if arrival.role == "hero":  # it may have tokens, which are fitted as the step ends
        return character
    return fitted_to_sheet(character, sheet, campaign.sheet_of(arrival.namesake))


def _belongings(character: Character, game: Game) -> dict[str, Any]:
    """Return what a character keeps when its sheet is replaced: its notes, and what it carries."""
    fields = game.system.fields
    replaced = {key for key, spec in fields.items() if spec.type != "notes" and not spec.carried}
    return {key: value for key, value in character.inputs.items() if key not in replaced}


def _complete_hit_points(values: dict[str, Any], game: Game) -> None:
    """Give a new character both numbers of hit points, if its row has only one of them."""
    if not game.system.has_hit_points:
        return
    if "max_hp" in values:
        values.setdefault("hp", values["max_hp"])
    elif not game.system.fields["max_hp"].formula and read_stored_number(values.get("hp", 0)) > 0:
        values["max_hp"] = values["hp"]


def _report(arrivals: list[_Arrival]) -> str:
    added = Counter(each.role for each in arrivals if each.namesake is None)
    updated = [each.namesake.name for each in arrivals if each.namesake]
    turned = Counter(
        each.role for each in arrivals if each.namesake and each.namesake.role != each.role
    )
    parts = []
    if added:
        parts.append(f"{_counted(added)} added")
    if updated:
        parts.append(f"{len(updated):,} of the same name updated: {some_of(updated)}")
    if turned:
        parts.append(f"with their role changed to make {_counted(turned)}")
    return ", ".join(parts)


def _counted(roles: Counter[str]) -> str:
    """Return counts by role in words, such as "1 hero and 2 monsters"."""
    nouns = {"hero": "heroes", "monster": "monsters"}
    return some_of([plural(roles[each], each, nouns[each]) for each in nouns if roles[each]])


def _filled(sheet: Sheet, values: Mapping[str, Any]) -> Sheet:
    """Return a sheet with a row's values.

    What follows from other values comes last, and is kept only where it differs from that.
    """
    specs = sheet.specs
    derived = [key for key in specs if key in values and specs[key].formula]
    derived += [key for key in specs if key in values and specs[key].start]
    for key, value in values.items():
        sheet = sheet.with_value(key, None if key in derived else value)
    for key in derived:
        typed = sheet.with_value(key, values[key])
        if typed.as_written.value(key) != sheet.as_written.value(key):
            sheet = typed
    return sheet
