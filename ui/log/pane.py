"""The log pane, where a mistyped die is corrected and a result changed."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QApplication, QFormLayout, QListView

from rules.actions.cup import Answer, Cup, Waiting
from rules.fields import read_number
from rules.numbers import plural
from ui.focus import Focus
from ui.kit.cards import as_card_list
from ui.kit.commands import Command, Commands
from ui.kit.pane import Pane
from ui.kit.popup import Popup, ask_text
from ui.kit.widgets import (
    Entry,
    Label,
    Part,
    column,
    framed,
    no_mnemonic,
    passing_menu,
    scrolled,
    tip,
)
from ui.log.entries import EntryPainter, LogModel
from ui.log.search import LogSearch
from ui.table import Table
from vtt.log_text import FORMATS, log_as_text
from vtt.nights import last_night
from vtt.operations.actions import rolls_real_dice
from vtt.operations.corrections import can_correct, correct_entry, corrected_answers, open_offers
from vtt.operations.log import begin_night, write_story
from vtt.records import LogEntry


class LogPane(Pane):
    def __init__(self, table: Table, focus: Focus, commands: Commands) -> None:
        super().__init__("Log")
        self._table, self._focus = table, focus
        self.view = QListView()
        as_card_list(self.view, "Log")
        self.model = LogModel(table.campaign, self.view)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setModel(self.model)
        self.painter = EntryPainter(table.campaign, self.model, self.view)
        self.view.setItemDelegate(self.painter)
        self.view.setWordWrap(True)  # so that rows are measured again when the width changes
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._hint = Label("Rolls and what came of them appear here.", "muted", wrap=True)
        self._hint.setVisible(not self.model.entries)
        self.search = LogSearch(table.campaign, self.model)
        self.add_page("Log", framed(column(self.search, self._hint, self.view, margins=(8, 6))))
        commands.add(
            Command(
                "correct_last",
                "Correct the last roll…",
                self._correct_last,
                ("E",),
                enabled=self._last_roll,
            ),
            Command(
                "offers",
                "Spend luck on the last roll…",
                self._list_offers,
                ("K",),
                enabled=self._last_offers,
            ),
            Command(
                "correct",
                "Correct this log entry…",
                self._correct_current,
                ("Return",),
                within=self.view,
            ),
        )
        for form in FORMATS:
            keys = ("Ctrl+C",) if form == "plain text" else ()
            commands.add(
                Command(
                    f"copy {form}",
                    f"Copy log entries as {form}",
                    partial(self._copy, form),
                    keys,
                    within=self.view,
                )
            )
        story = partial(write_story, table.campaign)
        commands.add(
            Command(
                "story",
                "Add story text to the log…",
                partial(ask_text, self, "Story text", "", "Add", story),
                ("S",),
                "text-long",
            )
        )
        commands.add(
            Command(
                "search_log", "Search the log", self._toggle_search, ("Ctrl+Shift+F",), "magnify"
            ),
            Command("last_night", "Read the last game night’s log", self._show_last_night),
            Command("new_night", "Start a new game night", partial(table.do, begin_night)),
        )
        for name in ("search_log", "story"):
            self.extras.addWidget(commands.tool_button(name))
        self._copies_secrets = False
        commands.add(
            Command(
                "copy_secrets",
                "Copy secrets too",
                self._toggle_secrets,
                checked=lambda: self._copies_secrets,
                within=self.view,
            )
        )
        self.painter.pencil_clicked.connect(self._correct_current)
        self.painter.offer_clicked.connect(self._take_offer, Qt.ConnectionType.QueuedConnection)
        self.view.doubleClicked.connect(self._correct_current)
        table.log_changed.connect(self._show_entries)
        table.characters_changed.connect(self._repaint)

    def _toggle_search(self) -> None:
        self.reveal()
        (self.search.open if self.search.isHidden() else self.search.put_away)()

    def _show_last_night(self) -> None:
        self.reveal()
        self.search.open(last_night(self._table.campaign))

    def _show_entries(self, entry_ids: set[int]) -> None:
        self.search.put_away()  # or a roll would go unseen
        self.model.update(entry_ids)
        self.view.setCurrentIndex(QModelIndex())
        self.view.scrollToTop()
        self._hint.hide()

    def _repaint(self) -> None:
        self.view.scheduleDelayedItemsLayout()  # offers lapse, and their buttons go

    def _last_roll(self) -> LogEntry | None:
        live = self._table.campaign.newest(LogEntry, 40, undone=False, corrected=False)
        return next((entry for entry in live if entry.replay and entry.replay.answers), None)

    def _copy(self, form: str) -> None:
        chosen = [self.model.entries[index.row()] for index in self.view.selectedIndexes()]
        if text := log_as_text(chosen, form, self._copies_secrets):
            QApplication.clipboard().setText(text)
            live = (each for each in chosen if not (each.undone or each.corrected))
            unseen = 0 if self._copies_secrets else sum(not each.public for each in live)
            left_out = (
                f" Left out: {plural(unseen, 'entry', 'entries')} that the players did not see,"
                " being secret or under fog. Copy secrets too includes them."
            )
            self._table.said.emit(f"Copied as {form}.{left_out * bool(unseen)}")
        else:
            self._table.refused.emit(
                "Select entries that the players saw, or turn on Copy secrets too."
            )

    def _toggle_secrets(self) -> None:
        self._copies_secrets = not self._copies_secrets

    def _replay(
        self, entry: LogEntry, known: Sequence[Answer], modifier: int | None = None
    ) -> None:
        campaign = self._table.campaign
        job = partial(correct_entry, campaign, entry.id, modifier=modifier)
        # One whose dice were all typed goes on that way.
        sources = {line.by for line in entry.lines if line.by}
        typed = bool(sources) and "program" not in sources
        try:
            job(
                Cup(
                    real=lambda who: typed or rolls_real_dice(campaign, who),
                    known=known,
                    asks_choices=True,
                )
            )
        except Waiting:  # the change calls for real dice or a choice not yet given
            self._table.rolling.emit(job, known, typed)

    def _take_offer(self, entry: LogEntry, known: Sequence[Answer]) -> None:
        self._focus.map_wanted.emit()
        self._table.do(lambda _: self._replay(entry, known))

    def _last_offers(self) -> list[tuple[Answer, ...]]:
        entry = self._last_roll()
        return open_offers(self._table.campaign, entry) if entry else []

    def _list_offers(self) -> None:
        menu = passing_menu(self)
        for known in self._last_offers():
            take = partial(self._take_offer, cast(LogEntry, self._last_roll()), known)
            menu.addAction(no_mnemonic(known[-1].text), take)
        menu.popup(self.mapToGlobal(self.rect().topRight()))
        menu.setActiveAction(menu.actions()[0])

    def _correct_last(self) -> None:
        if entry := self._last_roll():
            self._ask_correction(entry)

    def _correct_current(self) -> None:
        if (index := self.view.currentIndex()).isValid():
            self._ask_correction(self.model.entries[index.row()])

    def _ask_correction(self, entry: LogEntry) -> None:
        campaign = self._table.campaign
        if entry.replay is None or not can_correct(campaign, entry):
            rolled = entry.replay and entry.replay.answers and not (entry.undone or entry.corrected)
            why = "These characters have changed since. Change their sheets instead."
            self._table.refused.emit(why if rolled else "That entry has nothing to correct.")
            return
        form, answers = QFormLayout(), entry.replay.answers
        entries = {}
        for answer in (each for each in answers if not each.options):
            entries[answer.key] = line = Entry(
                answer.label, placeholder="as the rules say" if answer.is_ruling else "roll again"
            )
            line.setText(answer.text)
            line.setToolTip(
                tip(f"The rules gave {answer.asked}" if answer.is_ruling else answer.asked)
            )
            form.addRow(Label(answer.label[:30], "accent" if answer.is_ruling else ""), line)

        modifier = Entry("Modifier")
        deed = entry.replay.deed
        was = deed.params.get("modifier", 0) if deed else 0
        modifier.setText(str(was))
        if deed and campaign.game.system.actions[deed.action].modifier:
            form.addRow(Label("Modifier"), modifier)

        def accept() -> None:
            now = int(read_number(modifier.text().strip() or "0", "The modifier"))
            known = corrected_answers(entry, {key: line.text() for key, line in entries.items()})
            self._focus.map_wanted.emit()
            if (tuple(known), now) != (answers, was):
                self._replay(entry, known, now)

        note = Label(
            "Change a die and the rest follows, or set a result yourself.", "muted", wrap=True
        )
        popup = Popup(self, entry.title, column(note, _bounded(form)), "Correct", accept)
        popup.open(next(iter(entries.values())), self.mapToGlobal(self.rect().topRight()))


def _bounded(form: QFormLayout) -> Part:
    if form.rowCount() <= 10:
        return form
    area = scrolled(form)
    area.setFixedHeight(320)
    return area
