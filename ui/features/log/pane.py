"""The log pane: reading, searching and copying."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QApplication, QListView, QWidget

from rules.numbers import plural
from ui.features.log.corrections import Corrections
from ui.features.log.entries import LogModel
from ui.features.log.painter import EntryPainter
from ui.features.log.search import LogSearch
from ui.kit import menus
from ui.kit.cards import as_card_list
from ui.kit.commands import Command, Commands
from ui.kit.pane import Pane
from ui.kit.popup import ask_text
from ui.kit.while_shown import WhileShown
from ui.kit.widgets import Label, column, framed
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.log import begin_night, set_entries_public, write_story
from vtt.queries.log_text import FORMATS, log_as_text
from vtt.queries.nights import last_night
from vtt.records.log import LogEntry
from vtt.secrecy.log import players_entries


class LogPane(Pane):
    """The log's entries, the newest first, with the commands that work on them."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, commands: Commands, parent: QWidget
    ) -> None:
        super().__init__("Log", parent)
        self._live = live
        self._focus = focus
        self._corrections = Corrections(live, focus, commands, self)
        self.view = QListView()
        as_card_list(self.view, "Log")
        self.model = LogModel(live.campaign, self.view)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setModel(self.model)
        self.painter = EntryPainter(live.campaign, self.model, self.view)
        self.view.setItemDelegate(self.painter)
        self.view.setWordWrap(True)  # so that rows are measured again when the width changes
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._hint = Label("Rolls and what came of them appear here.", "muted", wrap=True)
        self._hint.setVisible(not self.model.entries)
        self.search = LogSearch(live.campaign, self.model)
        self.add_page("Log", framed(column(self.search, self._hint, self.view, margins=(8, 6))))
        self._copies_secrets = False
        self._add_commands(commands)
        for name in ("search_log", "story"):
            self.extras.addWidget(commands.tool_button(name))
        self.painter.pencil_clicked.connect(self._correct_current)
        self.painter.offer_clicked.connect(
            self._corrections.take_offer, Qt.ConnectionType.QueuedConnection
        )
        self.view.doubleClicked.connect(self._correct_current)
        live.log_changed.connect(self._show_entries)
        live.characters_changed.connect(self._repaint)
        live.changed.connect(WhileShown(self.view, self._lay_out).refresh)

    def _add_commands(self, commands: Commands) -> None:
        live = self._live
        on_entries = partial(Command, within=self.view)  # and so in the list's own menu
        commands.add(
            on_entries("correct", "Correct this log entry…", self._correct_current, ("Return",))
        )
        for form in FORMATS:
            keys = ("Ctrl+C",) if form == "plain text" else ()
            copy = partial(self._copy, form)
            commands.add(on_entries(f"copy {form}", f"Copy log entries as {form}", copy, keys))
        write = partial(write_story, live.campaign)
        ask_story = partial(ask_text, self, "Story text", "", "Add", write)
        commands.add(
            Command(
                "story",
                "Add story text to the log…",
                ask_story,
                ("S",),
                "text-long",
                menu=menus.EDIT_HISTORY,
            ),
            Command(
                "search_log",
                "Search the log",
                self._toggle_search,
                ("Ctrl+Shift+F",),
                "magnify",
                menu=menus.EDIT_LOG,
            ),
            Command("last_night", "Read the last game night’s log", self._show_last_night),
            Command(
                "new_night",
                "Start a new game night",
                partial(live.do, begin_night),
                menu=menus.EDIT_LOG,
            ),
            on_entries(
                "copy_secrets",
                "Copy secrets too",
                self._toggle_secrets,
                checked=lambda: self._copies_secrets,
            ),
            on_entries(
                "withhold_entries",
                "Keep these entries from the players",
                partial(self._set_public, False),
            ),
            on_entries(
                "tell_entries",
                "Let the players read these entries",
                partial(self._set_public, True),
            ),
        )

    def _toggle_search(self) -> None:
        self.reveal()
        if self.search.isHidden():
            self.search.open()
        else:
            self.search.put_away()

    def _show_last_night(self) -> None:
        self.reveal()
        self.search.open(last_night(self._live.campaign))

    def _show_entries(self, entry_ids: set[int]) -> None:
        self._hint.hide()
        if self._focus.is_player_acting:
            self._add_without_moving(entry_ids)
            return
        self.search.put_away()  # or a roll would go unseen
        self.model.update(entry_ids)
        self.view.setCurrentIndex(QModelIndex())
        self.view.scrollToTop()

    def _add_without_moving(self, entry_ids: set[int]) -> None:
        """List a player's entries, and leave the GM's search, selection and place as they are."""
        bar = self.view.verticalScrollBar()
        is_scrolled = bar.value() > 0
        read = QPersistentModelIndex(self.view.indexAt(self.view.viewport().rect().center()))
        was_at = self.view.visualRect(read).top()
        self.model.update(entry_ids, is_scrolled or self.view.selectionModel().hasSelection())
        if is_scrolled:
            self._lay_out()
            bar.setValue(bar.value() + self.view.visualRect(read).top() - was_at)

    def _repaint(self) -> None:
        """Have the pencils and the offers follow what can still be corrected."""
        answers = [
            each for entry in self.model.entries if entry.replay for each in entry.replay.answers
        ]
        if any(each.options for each in answers):
            self.view.scheduleDelayedItemsLayout()  # offers lapse, and their buttons go
        elif answers:
            self.view.viewport().update()

    def _lay_out(self) -> None:
        """Do any layout that is due. Qt would do it while painting, and then paint again."""
        self.view.executeDelayedItemsLayout()

    def _selected(self) -> list[LogEntry]:
        return [self.model.entries[index.row()] for index in self.view.selectedIndexes()]

    def _set_public(self, public: bool) -> None:
        chosen = [each.id for each in self._selected()]
        if not chosen:
            self._live.refused.emit("Select entries in the log first.")
            return
        self._live.do(set_entries_public, chosen, public)

    def _copy(self, form: str) -> None:
        """Copy the selected entries, as the players saw them unless secrets are asked for."""
        chosen = self._selected()
        told = chosen if self._copies_secrets else players_entries(self._live.campaign, chosen)
        text = log_as_text(told, form)
        if not text:
            self._live.refused.emit(
                "Select entries that the players saw, or turn on Copy secrets too."
            )
            return
        QApplication.clipboard().setText(text)
        message = f"Copied as {form}."
        unseen = sum(not (each.public or each.undone or each.corrected) for each in chosen)
        if unseen and not self._copies_secrets:
            message += (
                f" Left out: {plural(unseen, 'entry', 'entries')} that the players did not see,"
                " being secret or under fog. Copy secrets too includes them."
            )
        self._live.said.emit(message)

    def _toggle_secrets(self) -> None:
        self._copies_secrets = not self._copies_secrets

    def _correct_current(self) -> None:
        index = self.view.currentIndex()
        if index.isValid():
            self._corrections.ask(self.model.entries[index.row()])
