"""A roster's rows as characters. A bad row is named, and the rest come in."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from rules.errors import Refusal
from rules.numbers import listed, plural
from rules.schema.system import System
from rules.words import slug
from vtt.importers.rosters.answers import Basis, Role, RosterReading, TableReading
from vtt.importers.rosters.columns import NAME, Column, columns_by_id, takes_several
from vtt.importers.rosters.rows import go_on, is_filled, text_of
from vtt.importers.rosters.tables import RosterFile, RosterTable, TableRow, as_heading
from vtt.importers.rosters.usual_names import Closeness, Vocabulary
from vtt.importers.rosters.values import RosterEntry, read_cell
from vtt.media.pictures import Watch

_MOST_BAD_ROWS_EXPLAINED = 6
_MOST_NAMED = 12
_SUMMARY_ROWS = ("total", "totals", "average")


@dataclass(frozen=True)
class RosterGroup:
    """The characters of one table, and the role of those that do not say."""

    entries: list[RosterEntry]
    role: Role
    basis: Basis


@dataclass
class Roster:
    """The characters that were read from a file, and remarks on what was left out."""

    system: System  # whose fields they fill
    groups: list[RosterGroup] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    bad_rows: list[str] = field(default_factory=list)  # each named, with what is wrong in it

    @property
    def entries(self) -> list[RosterEntry]:
        return [entry for group in self.groups for entry in group.entries]


def read_rows(file: RosterFile, reading: RosterReading, system: System, watch: Watch) -> Roster:
    """Return the characters of a file, or refuse it if it gives none."""
    roster = Roster(system)
    pairs = list(zip(file.tables, reading.tables, strict=True))
    taken = [(table, how) for table, how in pairs if how.is_taken]
    if not taken:
        raise Refusal("it seems to list no characters: it has no names with a character's values")
    total = sum(len(table.rows) for table, _ in taken)
    done = 0
    places_of_bad_rows = []
    for table, how in taken:
        reader = _TableReader(table, how, system, is_alone=len(pairs) == 1)
        for row in table.rows:
            go_on(watch, done / total)
            reader.read(row)
            done += 1
        roster.groups.append(RosterGroup(reader.entries, how.role, how.basis))
        roster.bad_rows += (f"{place}: {reason}" for place, reason in reader.bad_rows)
        places_of_bad_rows += [place for place, _ in reader.bad_rows]
        roster.remarks += reader.remarks()
    explained = roster.bad_rows[:_MOST_BAD_ROWS_EXPLAINED]
    others = places_of_bad_rows[_MOST_BAD_ROWS_EXPLAINED:]
    if not roster.entries:
        more = [f"and {len(others):,} more"] if others else []
        raise Refusal("\n".join([*explained, *more]) or "it has no rows under its header")
    roster.remarks = [
        *(f"left out {each}" for each in explained),
        *([f"also left out, for such faults: {some_of(others, 50)}"] if others else []),
        *file.remarks,
        *(_on_left_out(table) for table, how in pairs if not how.is_taken),
        *roster.remarks,
        *_on_namesakes(roster.entries),
    ]
    return roster


def some_of(names: list[str], most: int = _MOST_NAMED) -> str:
    """Return names as a sentence lists them, with a count in place of all after the first few."""
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return listed([*names[:most], *more])


def _on_left_out(table: RosterTable) -> str:
    return f"sheet “{table.title}” was left out, as no list of characters"


def _on_namesakes(entries: list[RosterEntry]) -> Iterator[str]:
    counts = Counter(each.own["name"].casefold() for each in entries)
    spelling = {each.own["name"].casefold(): each.own["name"] for each in entries}
    if shared := [f"“{spelling[name]}”" for name, count in counts.items() if count > 1]:
        yield f"several rows have the same name, and each is a character: {some_of(shared)}"


class _TableReader:
    """Reads one table's rows in turn, and keeps what there is to say of them."""

    def __init__(
        self, table: RosterTable, how: TableReading, system: System, is_alone: bool
    ) -> None:
        self.entries: list[RosterEntry] = []
        self.bad_rows: list[tuple[str, str]] = []  # where each is, and what is wrong in it
        self._table = table
        self._system = system
        self._sheet = "" if is_alone else f" of “{table.title}”"
        self._passed_over: dict[str, list[str]] = {}  # rows' numbers, by the reason
        known = columns_by_id(system)
        self._columns = {place: known[column_id] for place, column_id in how.fills.items()}
        names = [place for place, column_id in how.fills.items() if column_id == NAME]
        if not names:
            raise Refusal(f"no column{self._sheet} is headed Name, or is chosen for the names")
        self._name_place = names[0]
        counts = Counter(self._columns.values())
        self._gathered = {
            each for each in counts if counts[each] > 1 and takes_several(each, system)
        }

    def read(self, row: TableRow) -> None:
        """Take a row as a character, or note why it is none."""
        if reason := self._why_no_character(row):
            self._passed_over.setdefault(reason, []).append(str(row.number))
            return
        try:
            self.entries.append(self._entry_of(row))
        except Refusal as refusal:
            name = as_heading(row.cells[self._name_place])[:40]
            called = f" ({name})" if name and not row.fault else ""
            place = f"{self._table.row_noun} {row.number}{self._sheet}{called}"
            self.bad_rows.append((place, str(refusal).rstrip(".")))

    def _why_no_character(self, row: TableRow) -> str:
        """Return what a row is if it is not meant as a character, or else nothing."""
        filled = list(filter(is_filled, row.cells))
        if row.fault or not filled:
            return ""
        if self._name_place in row.merged_upwards:
            return "sharing its name's cell with the row above"
        if slug(as_heading(filled[0])) in _SUMMARY_ROWS:
            return "summing up the others"
        is_one_text = isinstance(filled[0], str) and filled.count(filled[0]) == len(filled)
        if is_one_text and len(filled) > 1 and len(filled) >= len(self._columns):
            return "being one heading across the columns"
        return ""

    def _entry_of(self, row: TableRow) -> RosterEntry:
        if row.fault:
            raise Refusal(f"it has {row.fault}")
        if not is_filled(row.cells[self._name_place]):
            raise Refusal("it has no name")
        entry = RosterEntry()
        lines: dict[Column, list[str]] = {}
        for place, column in self._columns.items():
            cell = row.cells[place]
            if not is_filled(cell):
                continue
            if column in self._gathered:
                line = f"{self._table.headings[place]}: {text_of(cell)}"
                lines.setdefault(column, []).append(line)
            else:
                read_cell(entry, column, cell, self._system)
        for column, its_lines in lines.items():
            read_cell(entry, column, "\n".join(its_lines), self._system)
        return entry

    def _why_unreadable(self, place: int, vocabulary: Vocabulary) -> str:
        """Return why a column cannot fill the empty field that it is named for, or else nothing.

        Among a bestiary's many unused columns, the GM would not miss its armour.
        """
        known = columns_by_id(self._system)
        filled = {column.key for column in self._columns.values()}
        (cell,) = self._table.samples(place, 1)
        for meaning in vocabulary.meanings(self._table.headings[place]):
            column = known[meaning.column_id]
            if meaning.closeness > Closeness.USUAL or column.own or column.key in filled:
                continue
            try:
                read_cell(RosterEntry(), column, cell, self._system)
            except Refusal as refusal:
                return str(refusal).rstrip(".")
        return ""

    def remarks(self) -> Iterator[str]:
        """Yield what the GM should know of the table, apart from its bad rows."""
        table = self._table
        yield from table.remarks
        unused = []
        vocabulary = Vocabulary(self._system)
        for place, heading in enumerate(table.headings):
            if place in self._columns or not table.samples(place, 1):
                continue
            if reason := self._why_unreadable(place, vocabulary):
                yield f"the column “{heading}”{self._sheet} was left out: {reason}"
            else:
                unused.append(f"“{heading}”")
        if unused:
            yield f"{plural(len(unused), 'column')}{self._sheet} left out: {some_of(unused)}"
        for reason, numbers in self._passed_over.items():
            yield f"left out {table.row_noun} {some_of(numbers)}{self._sheet}, as {reason}"
        yield from sorted({remark for entry in self.entries for remark in entry.conversions})
        bare = [each.own["name"] for each in self.entries if not each.values and len(each.own) == 1]
        if bare and len(bare) < len(self.entries):
            yield f"only a name was given for {some_of(bare)}"
