"""Shows how a roster will be read, and lets the GM change that before it comes in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QHeaderView,
    QStackedWidget,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rules.dice.values import show_value
from rules.errors import Refusal
from rules.numbers import plural
from rules.sheets.sheet import Sheet
from ui.kit import theme
from ui.kit.forms import combo, tick
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, button, column, growing, row, tip, window_title
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.importers.reading import with_full_stop
from vtt.importers.rosters.answers import Role, RosterReading, TableReading
from vtt.importers.rosters.columns import NAME, ROLE, Column, columns_by_id, takes_several
from vtt.importers.rosters.reading import read_rows
from vtt.importers.rosters.tables import RosterFile, RosterTable, as_heading
from vtt.media.pictures import unwatched
from vtt.operations.rosters import first_characters, remember_reading, usual_reading
from vtt.records.characters import Character

_ROWS_TRIED = 200  # at each change, for bad rows to be named at once
_CHARACTERS_SHOWN = 4
_SAMPLES_SHOWN = 4
_ROW_HEIGHT = 30
_WIDEST_COLUMN = 240
_LEFT_OUT = ""


def ask_how_to_read(
    live: LiveCampaign,
    parent: QWidget,
    file: RosterFile,
    answered: Callable[[RosterReading | None], None],
) -> None:
    """Show a file's preview. `answered` is called once: with the reading, or None if dismissed."""
    preview = RosterPreview(live, parent, file)

    def finish(result: int) -> None:
        preview.finished.disconnect(finish)
        reading = preview.reading if result == QDialog.DialogCode.Accepted else None
        if reading:
            live.do(remember_reading, file, reading)
        answered(reading)

    preview.finished.connect(finish)
    preview.show()


class RosterPreview(QDialog):
    """A window with a page for each table of a roster. Enter accepts what it shows."""

    def __init__(self, live: LiveCampaign, parent: QWidget, file: RosterFile) -> None:
        super().__init__(parent)
        self.setWindowTitle(window_title(f"Import {file.name}"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._campaign = live.campaign
        self._file = file
        self._readings = list(usual_reading(live.campaign, file).tables)
        self._pages: dict[int, _TablePage] = {}  # each is made when it is first looked at
        self._stack = QStackedWidget()
        first = next((place for place, each in enumerate(self._readings) if each.is_taken), 0)
        self.sheets = combo("Sheet", dict.fromkeys(range(len(file.tables)), ""), first)
        self.sheets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.summary = Label(role="muted")
        self.import_button = button("Import", self.accept, "primary")
        self.import_button.setDefault(True)
        head = row(growing(Label(file.name, "heading")), self.sheets)
        foot = row(growing(self.summary), button("Cancel", self.reject), self.import_button)
        self.setLayout(column(head, self._stack, foot, spacing=8, margins=(14, 12)))
        self.sheets.setVisible(len(file.tables) > 1)
        self.sheets.currentIndexChanged.connect(self._turn_to)
        self._turn_to(first)
        self._sum_up()
        self.resize(820, 660)
        self.import_button.setFocus()

    @property
    def reading(self) -> RosterReading:
        return RosterReading(list(self._readings))

    @property
    def page(self) -> "_TablePage":
        """The page that is in view."""
        return self._pages[self.sheets.currentIndex()]

    def _turn_to(self, place: int) -> None:
        if place not in self._pages:
            table = self._file.tables[place]
            is_alone = len(self._file.tables) == 1
            page = _TablePage(self._campaign, table, self._readings[place], is_alone)
            page.changed.connect(partial(self._take_change, place))
            self._pages[place] = page
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(self._pages[place])

    def _take_change(self, place: int) -> None:
        self._readings[place] = self._pages[place].reading
        self._sum_up()

    def _sum_up(self) -> None:
        """Say what becomes of each sheet, and allow the import only if it can give anybody."""
        pairs = list(zip(self._file.tables, self._readings, strict=True))
        for place, (table, how) in enumerate(pairs):
            self.sheets.setItemText(place, f"{table.title}: {_fate_of(how)}")
        taken = [(table, how) for table, how in pairs if how.is_taken]
        nameless = [table for table, how in taken if NAME not in how.fills.values()]
        self.import_button.setEnabled(bool(taken) and not nameless)
        if nameless:
            sheet = f" in {nameless[0].title}" if len(pairs) > 1 else ""
            self.summary.setText(f"Choose the column that has the names{sheet}.")
        elif taken:
            rows = plural(sum(len(table.rows) for table, _ in taken), "row")
            sheets = f" from {len(taken)} of {len(pairs)} sheets" if len(pairs) > 1 else ""
            self.summary.setText(f"{rows}{sheets}. Choices are kept for files with these columns.")
        else:
            self.summary.setText("This seems to list no characters. Tick it if it does.")


def _fate_of(how: TableReading) -> str:
    if not how.is_taken:
        return "left out"
    if ROLE in how.fills.values():
        return "characters"
    return "heroes" if how.role == "hero" else "monsters"


class _TablePage(QWidget):
    """One table's columns with what each fills, and its first characters as they will be."""

    changed = Signal()

    def __init__(
        self, campaign: Campaign, table: RosterTable, reading: TableReading, is_alone: bool
    ) -> None:
        super().__init__()
        self.reading = reading
        self.choices: dict[int, QComboBox] = {}  # by a column's place in the file
        self._campaign = campaign
        self._table = table
        self._known = columns_by_id(campaign.game.system)
        self.taken = tick("Import this sheet", reading.is_taken)
        self.role = Picker[Role]({"hero": "Heroes", "monster": "Monsters"})
        self.role.pick(reading.role)
        self._role_label = Label()
        self.columns = _plain_table("Columns")
        self.characters = _plain_table("The first characters")
        self.characters.setFixedHeight((_CHARACTERS_SHOWN + 1) * _ROW_HEIGHT + 12)
        self.problems = Label(role="problem", wrap=True)
        self._list_columns()
        self.setLayout(
            column(
                row(self._role_label, self.role, None, self.taken),
                self.columns,
                Label("The first, as they will come in", "section"),
                self.characters,
                self.problems,
            )
        )
        self.taken.setVisible(not (is_alone and reading.is_taken))
        self.taken.toggled.connect(lambda on: self._change(replace(self.reading, is_taken=on)))
        self.role.changed.connect(self._choose_role)
        self._show_outcome()

    def _list_columns(self) -> None:
        """Make a row for each column that holds anything, those that fill something first."""
        table = self._table
        places = [each for each in range(len(table.headings)) if table.samples(each, 1)]
        places.sort(key=lambda place: place not in self.reading.fills)
        self.columns.setColumnCount(3)
        self.columns.setHorizontalHeaderLabels(["Column", "Fills", "Its first values"])
        self.columns.setRowCount(len(places))
        self.columns.setColumnWidth(0, 190)
        self.columns.setColumnWidth(1, 220)
        self.columns.horizontalHeader().setStretchLastSection(True)
        for down, place in enumerate(places):
            samples = " · ".join(map(as_heading, table.samples(place, _SAMPLES_SHOWN)))
            self.columns.setItem(down, 0, _cell(table.headings[place]))
            self.columns.setItem(down, 2, _cell(samples, theme.MUTED))
            choice = QComboBox()
            choice.setAccessibleName(f"What {table.headings[place]} fills")
            choice.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            choice.setMaxVisibleItems(20)
            choice.addItem("—", _LEFT_OUT)
            for column_id, each in self._known.items():
                choice.addItem(each.title, column_id)
            choice.setCurrentIndex(choice.findData(self.reading.fills.get(place, _LEFT_OUT)))
            choice.currentIndexChanged.connect(partial(self._choose_field, place))
            self.columns.setCellWidget(down, 1, choice)
            self.choices[place] = choice

    def _choose_role(self) -> None:
        self._change(replace(self.reading, role=self.role.value, basis="chosen"))

    def _choose_field(self, place: int, index: int) -> None:
        """Have a column fill what was picked, in place of any other that did."""
        fills = {other: each for other, each in self.reading.fills.items() if other != place}
        if column_id := self.choices[place].itemData(index):
            picked = self._known[column_id]
            if not takes_several(picked, self._campaign.game.system):
                fills = {at: each for at, each in fills.items() if not self._clash(each, picked)}
            fills[place] = column_id
        for other, choice in self.choices.items():
            if other not in fills:
                choice.blockSignals(True)
                choice.setCurrentIndex(0)
                choice.blockSignals(False)
        self._change(replace(self.reading, fills=dict(sorted(fills.items()))))

    def _clash(self, column_id: str, picked: Column) -> bool:
        other = self._known[column_id]
        return (other.own, other.key) == (picked.own, picked.key)

    def _change(self, reading: TableReading) -> None:
        self.reading = reading
        self._show_outcome()
        self.changed.emit()

    def _show_outcome(self) -> None:
        """Read the first rows as the import would, and show what comes of them."""
        has_roles = ROLE in self.reading.fills.values()
        self._role_label.setText("Rows that do not say are" if has_roles else "These are")
        for part in (self.role, self.columns, self.characters):
            part.setEnabled(self.reading.is_taken)
        characters: list[Character] = []
        problems: list[str] = []
        if self.reading.is_taken and NAME in self.reading.fills.values():
            start = RosterFile("", [replace(self._table, rows=self._table.rows[:_ROWS_TRIED])], [])
            reading = RosterReading([self.reading])
            try:
                roster = read_rows(start, reading, self._campaign.game.system, unwatched)
                characters = first_characters(self._campaign, roster, _CHARACTERS_SHOWN)
                problems = roster.bad_rows
            except Refusal as refusal:
                problems = str(refusal).splitlines()
        lines = [with_full_stop(f"Will leave out {each}") for each in problems[:2]]
        if len(problems) > 2:
            lines.append("There are more such rows. The report will name them.")
        self.problems.say("\n".join(lines))
        self._show_characters(characters)

    def _show_characters(self, characters: list[Character]) -> None:
        filled = [self._known[each] for each in self.reading.fills.values()]
        # By key: hit points are one cell, however many columns give them.
        own = {each.key: each.title for each in filled if each.own and each.key != "name"}
        fields = self._campaign.game.system.fields
        keys = ["hp", *(each.key for each in filled if not each.own and each.key != "max_hp")]
        labels = {key: fields[key].label for key in keys if key in fields}
        own = {"name": "Name", "role": "Role", **own}
        self.characters.clear()
        self.characters.setColumnCount(len(own) + len(labels))
        self.characters.setHorizontalHeaderLabels([*own.values(), *labels.values()])
        self.characters.setRowCount(len(characters))
        for down, character in enumerate(characters):
            sheet = self._campaign.sheet_of(character)
            texts = [_own_text(character, key) for key in own]
            texts += [_field_text(sheet, key) for key in labels]
            troubles = {each.key: each.message for each in sheet.field_problems()}
            for across, (key, text) in enumerate(zip([*own, *labels], texts, strict=True)):
                cell = _cell(as_heading(text), theme.BAD if key in troubles else theme.TEXT)
                cell.setToolTip(tip(troubles.get(key, text[:1000])))
                self.characters.setItem(down, across, cell)
        self.characters.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.characters.resizeColumnsToContents()


def _own_text(character: Character, key: str) -> str:
    if key == "conditions":
        return ", ".join(each.name for each in character.conditions)
    if key == "size":
        return "1 cell" if character.size == 1 else f"{character.size:g} cells"
    if key == "role" and character.id:
        return f"{character.role}, updated"
    return str(getattr(character, key))


def _field_text(sheet: Sheet, key: str) -> str:
    """Return a field as the sheet will show it."""
    value = sheet.value(key)
    if value is None:
        return ""
    if key == "hp":
        return f"{show_value(value)} of {show_value(sheet.value('max_hp') or 0)}"
    if sheet.specs[key].type == "list":
        return ", ".join(item.name for item in sheet.items(key))
    if sheet.specs[key].type == "flag":
        return "yes" if value else "no"
    return show_value(value)


def _plain_table(name: str) -> QTableWidget:
    """Return a table that is only looked at."""
    table = QTableWidget()
    table.setAccessibleName(name)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.setStyleSheet("QTableView::item { padding: 0 4px; }")
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
    header.setSectionsClickable(False)
    return table


def _cell(text: str, color: str = theme.TEXT) -> QTableWidgetItem:
    cell = QTableWidgetItem(text)
    cell.setForeground(QColor(color))
    cell.setToolTip(tip(text))
    return cell
