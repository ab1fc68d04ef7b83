"""Roll tables and saved encounters."""

from functools import lru_cache, partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from rules.actions.cup import Cup
from rules.dice.roll import CHANCE
from rules.errors import Refusal
from rules.numbers import plural
from ui.canvas.gm_canvas import GmCanvas
from ui.controls.placing import NO_MAP, news_of
from ui.features.notes.table_result import TableResult
from ui.kit import menus
from ui.kit.cards import CardList
from ui.kit.commands import Command, Commands
from ui.kit.forms import tick
from ui.kit.popup import ask_text
from ui.kit.widgets import Label, button, column, framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations import roll_tables
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.records.notes import RollTable

_LONGEST_RESULT = 240


class TablesPane(QWidget):
    """The page that lists tables and encounters, rolls them, and places what they give."""

    wanted = Signal()  # its page should come forward

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._drawn = roll_tables.Drawn()
        self._listed = tuple[RollTable, ...]()
        self.shelf = CardList("Tables")
        self.shelf.setMinimumHeight(45)
        self._hint = Label("Paste a table from a book, or save an encounter.", "muted", wrap=True)
        self.result = TableResult(live, focus)
        self.hidden = tick("Hidden", True)
        self._placing = framed(
            row(button("Put them on the map", self._place_drawn, "option"), self.hidden, None)
        )
        chosen = partial(Command, enabled=lambda: self._chosen, within=self.shelf)
        commands.add(
            Command(
                "new_table",
                "New table or encounter…",
                partial(self._edit, RollTable(0, "", "")),
                menu=menus.EDIT_NOTES,
            ),
            Command(
                "save_encounter",
                "Save as an encounter…",
                self._ask_encounter,
                enabled=lambda: focus.selected,
                menu=menus.TOKEN_MANAGE.at(3),
            ),
            chosen("roll_table", "Roll this table", lambda: self._roll(self._chosen), ("Return",)),
            chosen("edit_table", "Edit this table…", lambda: self._edit(self._chosen), ("F2",)),
            chosen("delete_table", "Delete this table", self._delete, ("Del",)),
        )
        buttons = row(
            commands.button("new_table", "+ Table"),
            commands.button("edit_table", "Edit"),
            None,
            commands.button("roll_table", "Roll", "primary"),
        )
        giving = row(self.result.give_button, None)
        parts = buttons, self._hint, self.shelf, self.result, self._placing, giving
        self.setLayout(column(*parts, spacing=5, margins=(10, 6)))
        self.shelf.itemDoubleClicked.connect(commands["roll_table"].trigger)
        self.shelf.itemSelectionChanged.connect(commands.refresh)
        focus.record_wanted.connect(self._roll)
        live.changed.connect(self._refresh)
        self._show_result(self._drawn)

    @property
    def _chosen(self) -> RollTable | None:
        return self._live.campaign.maybe(RollTable, self.shelf.chosen)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        tables = self._live.campaign.find(RollTable)
        if self.isVisible() and tables is not self._listed:
            self._listed = tables
            ordered = sorted(tables, key=lambda each: each.name.casefold())
            self.shelf.fill([(each.id, each.name, _summary_of(each)) for each in ordered])
            self._hint.setVisible(not tables)

    def _roll(self, record: Record | None) -> None:
        """Roll a record if it is a table, and show what it gives."""

        def job(cup: Cup) -> None:
            assert record is not None
            self._show_result(roll_tables.draw_from(self._live.campaign, record.id, cup))

        if isinstance(record, RollTable):
            self._go_to(record)
            self._live.play(job)

    def _go_to(self, record: RollTable) -> None:
        self.wanted.emit()
        self.shelf.choose(record.id)

    def _show_result(self, drawn: roll_tables.Drawn) -> None:
        self._drawn = drawn
        campaign = self._live.campaign
        creatures = ", ".join(
            f"{count} × {campaign.get(Character, key).name}"
            for key, count in drawn.creatures.items()
        )
        text = drawn.text[:_LONGEST_RESULT]
        if len(drawn.text) > _LONGEST_RESULT:
            text += "… (the log has it all)"
        if creatures:
            text += f"\nTo place: {creatures[:120]}"
        self.result.say(text)
        self.result.offer(drawn.text, besides=drawn.names)
        self._placing.setVisible(bool(drawn.creatures))

    def _place_drawn(self) -> None:
        if (scene := self._focus.scene) is None:
            self._live.refused.emit(NO_MAP)
            return
        at = self._canvas.spot()
        hidden = self.hidden.isChecked()
        placed = self._live.do(roll_tables.place_drawn, self._drawn, scene.id, at, hidden, CHANCE)
        if placed:
            self._focus.select(each.id for each in placed)
            self._focus.map_wanted.emit()
            self._live.said.emit(news_of(placed))

    def _edit(self, record: RollTable | None) -> None:
        from ui.features.notes.table_editor import TableEditor

        if record:
            editor = TableEditor(self._live, record, self)
            editor.saved.connect(self._go_to)
            editor.show()

    def _ask_encounter(self) -> None:
        campaign = self._live.campaign
        whose = self._focus.selected_characters

        def save(name: str) -> None:
            self._go_to(roll_tables.save_encounter(campaign, name, whose))

        ask_text(self._canvas, "Name the encounter", "Encounter", "Save", save)

    def _delete(self) -> None:
        if record := self._chosen:
            self._live.do(roll_tables.delete_table, record.id)


@lru_cache(maxsize=1000)
def _summary_of(table: RollTable) -> str:
    """Return a line on a table: an encounter's creatures, or its dice, rows and doubts."""
    from vtt.text.pasted_tables import lines_of, read_chart

    if table.encounter:
        return ", ".join(lines_of(table.text)).replace("[[", "").replace("]]", "")
    try:
        chart = read_chart(table.text)
        remarks = ["has a gap or an overlap"] if chart.problems() else chart.doubts[:1]
    except Refusal as refusal:
        return str(refusal)
    return " · ".join([chart.dice, plural(len(chart.rows), "row"), *remarks])
