"""Guesses how a roster is to be read: what each column fills, and whom each table lists."""

import re
from collections.abc import Mapping, Sequence

from rules.errors import Refusal
from rules.schema.system import System
from rules.words import plain_signs, slug
from vtt.importers.rosters.answers import Basis, Role, RosterReading, TableReading
from vtt.importers.rosters.columns import (
    CURRENT_HIT_POINTS,
    HIT_POINTS,
    MOST_HIT_POINTS,
    NAME,
    ROLE,
    SIZE,
    Column,
    columns_by_id,
    columns_by_name,
    speed_field,
)
from vtt.importers.rosters.numbers import Unclear, is_no_value, speeds_in
from vtt.importers.rosters.rows import text_of
from vtt.importers.rosters.tables import RosterFile, RosterTable, is_number
from vtt.importers.rosters.usual_names import (
    Closeness,
    Vocabulary,
    is_challenge,
    is_hit_dice,
    role_named_in,
)
from vtt.importers.rosters.values import RosterEntry, read_cell

Fills = dict[int, str]  # by a column's place in its table, the id of what it fills

_SAMPLED = 60  # cells of each column
_LARGEST_PARTY = 100
_HIGHEST_BONUS = 15
_HIGHEST_COMMON_BONUS = 6
_HIT_POINT_IDS = {HIT_POINTS, CURRENT_HIT_POINTS, MOST_HIT_POINTS}
_OF_THINGS = re.compile(
    r"(^|_)(cost|price|weight|qty|quantity|rarity|school|casting|duration|properties)(_|$)"
)
_LIST_OF_THINGS = re.compile(
    r"(^|_)(look_?ups?|lists|items?|gear|equipment|weapons?|armou?rs?|spells?|loot|treasures?"
    r"|shop|prices|inventory|feats|skills|classes|races|conditions|actions|places|locations)$"
)


def guess_reading(file: RosterFile, system: System) -> RosterReading:
    """Return the likeliest reading of a file."""
    fills = [guess_fills(table, system) for table in file.tables]
    most_filled = max(map(len, fills))
    readings = []
    for table, its_fills in zip(file.tables, fills, strict=True):
        role = _role_shown(table, its_fills) or role_named_in(file.name)
        if role is None and len(table.rows) > _LARGEST_PARTY:
            role = "monster"
        is_alone = len(file.tables) == 1
        is_taken = not _is_lookup(table, its_fills, most_filled) and (
            is_alone or NAME in its_fills.values()
        )
        basis: Basis = "guessed" if role else "assumed"
        readings.append(TableReading(its_fills, role or "hero", basis, is_taken))
    return RosterReading(readings)


def guess_fills(table: RosterTable, system: System) -> Fills:
    """Return what each column of a table fills, by its heading and by what its cells hold."""
    if not table.has_header:
        return {}
    if exported := _fills_as_exported(table, system):
        return exported
    vocabulary = Vocabulary(system)
    columns = columns_by_id(system)
    candidates = [
        (meaning.closeness, place, meaning.column_id)
        for place, heading in enumerate(table.headings)
        for meaning in vocabulary.meanings(heading)
    ]
    # A column that most rows fill comes before one that few do, whatever they are called.
    enough = min(_SAMPLED, len(table.rows)) / 2
    candidates.sort(key=lambda each: (len(table.samples(each[1], _SAMPLED)) < enough, *each[:2]))
    fills: Fills = {}
    for closeness, place, column_id in candidates:
        is_free = place not in fills and not _is_filled_already(column_id, table, place, fills)
        if is_free and _cells_fit(table, place, columns[column_id], closeness, system):
            fills[place] = column_id
    _settle_hit_points(table, fills)
    _settle_bonuses(table, fills, vocabulary)
    _settle_speed(table, fills, system)
    _settle_name(table, fills)
    return dict(sorted(fills.items()))


def _fills_as_exported(table: RosterTable, system: System) -> Fills:
    """Return the columns of a roster that this program wrote, or nothing for any other.

    There each value is as it stands on the sheet, and hit points are those that are left.
    """
    known = columns_by_name(system)
    places: dict[Column, int] = {}
    for place, heading in enumerate(table.headings):
        if column := known.get(slug(heading)):
            places.setdefault(column, place)
    has_own = all(column in places for column in known.values() if column.own)
    inputs = {key for key, spec in system.fields.items() if not spec.formula}
    present = inputs & {column.key for column in places if not column.own}
    if not has_own or 2 * len(present) <= len(inputs):
        return {}
    return {place: column.id for column, place in places.items()}


def _is_filled_already(column_id: str, table: RosterTable, place: int, fills: Fills) -> bool:
    """Return whether another column gives the same in any row.

    Two that never meet can share, as where a list has `ac` for some and `ac.value` for others.
    """
    others = [other for other, its_id in fills.items() if its_id == column_id]
    if table.row_noun == "row" or column_id == NAME:
        return bool(others)
    rows = (row.cells for row in table.rows)
    return any(cells[place] != "" and cells[other] != "" for cells in rows for other in others)


def _texts(table: RosterTable, place: int) -> list[str]:
    """Return the first cells of a column that have a value."""
    texts = (plain_signs(text_of(cell)) for cell in table.samples(place, _SAMPLED))
    return [text for text in texts if not is_no_value(text)]


def _cells_fit(
    table: RosterTable, place: int, column: Column, closeness: Closeness, system: System
) -> bool:
    """Return whether a column holds what its heading suggests. A Role may be Brute or Healer."""
    texts = _texts(table, place)
    if is_hit_dice(table.headings[place]):  # a bare 3 counts dice, and not points
        return bool(texts) and all("d" in text.casefold() for text in texts)
    if closeness == Closeness.IF_ALL_FITS and column.id == SIZE and any(map(is_number, texts)):
        return False
    if column.id == NAME or (column.id in _HIT_POINT_IDS and closeness <= Closeness.USUAL):
        return True
    cells = [each for each in table.samples(place, _SAMPLED) if not is_no_value(text_of(each))]
    misfits = 0
    for cell in cells:
        try:
            read_cell(RosterEntry(), column, cell, system)
        except Unclear:
            continue
        except Refusal:
            misfits += 1
    if closeness == Closeness.IF_ALL_FITS:
        return bool(cells) and misfits <= 0.05 * len(cells)
    return misfits <= 0.7 * len(cells)


def _settle_hit_points(table: RosterTable, fills: Fills) -> None:
    """Make one column of hit points fill both numbers, and two fill one each."""
    found = set(fills.values())
    if found & {CURRENT_HIT_POINTS, MOST_HIT_POINTS}:
        for place in [each for each in fills if is_hit_dice(table.headings[each])]:
            del fills[place]
    found = _HIT_POINT_IDS & set(fills.values())
    changes: Mapping[str, str | None] = {}
    if found == {MOST_HIT_POINTS}:
        changes = {MOST_HIT_POINTS: HIT_POINTS}
    elif HIT_POINTS in found and len(found) > 1:
        changes = {HIT_POINTS: next(iter(_HIT_POINT_IDS - found), None)}
    for place, column_id in list(fills.items()):
        if changed := changes.get(column_id, column_id):
            fills[place] = changed
        else:
            del fills[place]


def _settle_bonuses(table: RosterTable, fills: Fills, vocabulary: Vocabulary) -> None:
    """Send scores to their bonuses where they are written as such: STR +3 is no Strength of 3."""
    bonuses = {place: vocabulary.bonus_of(column_id) for place, column_id in fills.items()}
    scores = {place: each for place, each in bonuses.items() if each and each not in fills.values()}
    texts = [text for place in scores for text in _texts(table, place)]
    numbers = [text for text in texts if re.fullmatch(r"[-+]?\d{1,9}", text)]
    highest = max(map(int, numbers), default=0)
    signed = [text for text in numbers if text[0] in "+-"]
    are_signed = bool(signed) and 20 * len(signed) >= len(texts)
    are_all_small = len(numbers) >= 10 and highest <= _HIGHEST_COMMON_BONUS
    if highest <= _HIGHEST_BONUS and (are_signed or are_all_small):
        fills.update(scores)


def _settle_speed(table: RosterTable, fills: Fills, system: System) -> None:
    """Take bare speeds for feet where the heading says so, or they are all such as 25 and 30."""
    key = speed_field(system)
    for place in [each for each in fills if fills[each] == f"plain:{key}"]:
        speeds = [speed for text in _texts(table, place) for speed in speeds_in(text)[:1]]
        bare = [far for far, unit in speeds if not unit]
        says_feet = {"ft", "feet"} & set(slug(table.headings[place]).split("_"))
        others_say_feet = any(unit in ("ft", "feet") for _, unit in speeds)
        in_fives = all(far % 5 == 0 for far in bare) and max(bare, default=0) >= 20
        if says_feet or others_say_feet or (in_fives and not system.unit):
            fills[place] = f"feet:{key}"


def _settle_name(table: RosterTable, fills: Fills) -> None:
    """Take the first column of words for the names, if others are known and none is headed so."""
    if NAME in fills.values() or len(fills) < 2:
        return
    for place in range(min(fills)):
        texts = _texts(table, place)
        if texts and not any(map(is_number, texts)):
            fills[place] = NAME
            return


def _role_shown(table: RosterTable, fills: Fills) -> Role | None:
    """Return whom a table lists, if its columns or its title tell."""
    challenges = [place for place, each in enumerate(table.headings) if is_challenge(each)]
    if any(_texts(table, place) for place in challenges):
        return "monster"
    names = [table.headings[place] for place in fills if fills[place] == NAME]
    if role := role_named_in(" ".join(names)) or role_named_in(table.title):
        return role
    has_players = any(slug(each) in ("player", "player_name") for each in table.headings)
    return "hero" if has_players else None


def _is_lookup(table: RosterTable, fills: Fills, most_filled: int) -> bool:
    """Return whether a table lists weapons, prices or the like, although it has names.

    `most_filled` is the number of known columns in the file's best table.
    """
    ids: Sequence[str] = list(fills.values())
    if _HIT_POINT_IDS.intersection(ids) or ROLE in ids:
        return False
    if _LIST_OF_THINGS.search(slug(table.title)):
        return True
    if _role_shown(table, fills) or len(ids) > 4:
        return False
    is_of_things = any(_OF_THINGS.search(slug(each)) for each in table.headings)
    if is_of_things and len(ids) <= 3 and 2 * len(ids) <= len(table.headings) + 1:
        return True
    return len(ids) < most_filled and 2 * (len(ids) - 1) < most_filled - 1
