"""The system editor: a game's text, its mistakes, and the game itself at work."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QStackedWidget, QWidget

from rules.editing import reference
from rules.editing.completion import Name, names_in_text
from rules.errors import Refusal
from rules.loading.lines import Mistake
from rules.loading.system_files import (
    FILE,
    UnreadableSystem,
    load_system,
    read_system,
    shipped_ids,
    system_text,
)
from rules.loading.trial_run import mistakes_and_warnings_in
from ui.kit.files import ask_for_file, ask_where_to_save
from ui.kit.keys import add_shortcuts
from ui.kit.pause import Pause
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, button, column, framed, growing, icon_button, row
from ui.kit.worker import Worker
from ui.state.live_campaign import LiveCampaign
from ui.system_editor.completer import Completer
from ui.system_editor.find_bar import FindBar
from ui.system_editor.mistake_list import MistakeList
from ui.system_editor.parts_pane import PartsPane
from ui.system_editor.reference_pane import ReferencePane
from ui.system_editor.source_edit import SourceEdit
from ui.system_editor.try_out import TryOut
from vtt.disk.scratch import replacing
from vtt.operations.systems import change_system
from vtt.text.key_names import native_keys

_PAUSE = 400  # ms
_MOST_MISTAKES = 50
_BESIDE_WIDTH = 640
_ROOM_FOR_OUTLINE = 1200  # in a narrower window the text needs its place
_TRIAL, _REFERENCE = range(2)  # the pages beside the text
_KINDS = "System files (*.toml);;All files (*)"


class SystemEditor(QDialog):
    """A window for editing a game's system file, beside a trial of that game.

    Its text stays in the campaign as a draft until it is used.
    """

    def __init__(self, live: LiveCampaign, parent: QWidget) -> None:
        super().__init__(parent)
        self._live = live
        campaign = live.campaign
        self._worker = Worker(self)
        self._playing = ""  # the text that the trial runs
        self._last_good = campaign.game.system  # the last version of the text that could be read
        self._news = ""
        self._news_is_of: str | None = None
        self.setWindowTitle("Your own game")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.source = SourceEdit()
        self.completer = Completer(self.source, self._names_at_cursor)
        self.find_bar = FindBar(self.source)
        self.mistakes = MistakeList()
        self.parts = PartsPane(self.source)
        self.outline_button = button("Outline", lambda: None, "option", "Show or hide the outline")
        self.outline_button.setCheckable(True)
        self.outline_button.setChecked(True)
        self.outline_button.toggled.connect(self.parts.setVisible)
        self.try_out = TryOut()
        pages = reference.Reference(reference.FOLDER)
        self._base_game = pages.base_game
        self.reference = ReferencePane(pages)
        self.beside = Picker({_TRIAL: "Try it", _REFERENCE: native_keys("Reference  F1")})
        self.note = Label(role="muted", wrap=True)
        self.use_button = button("Use in this campaign", self._use_in_campaign, "primary")
        self._pages = QStackedWidget()
        self._pause = Pause(self, _PAUSE, self.read)
        self._lay_out()
        self.source.setPlainText(campaign.bookmarks.system_draft or self._own_text())
        self._connect()
        self.resize(parent.size() * 0.96)
        self.outline_button.setChecked(parent.width() >= _ROOM_FOR_OUTLINE)
        self.source.setFocus()
        self.read()

    def _lay_out(self) -> None:
        start = button("Start from", lambda: None, "option")
        starts = QMenu(self)
        start.setMenu(starts)
        for key in shipped_ids():
            starts.addAction(load_system(key).name, partial(self._load, key))
        starts.addSeparator()
        starts.addAction("The campaign’s rules as they are", partial(self._load, None))
        starts.addAction("A file…", self._open_file)
        undo = icon_button("undo", native_keys("Undo  (Ctrl+Z)"), self.source.undo)
        find = icon_button("magnify", native_keys("Find  (Ctrl+F)"), self.find_bar.open)
        outline = self.outline_button
        tools = row(outline, *self.parts.adders, undo, find, start, None, self.beside, spacing=4)
        text = row(self.parts, column(self.source, self.find_bar))
        self._pages.addWidget(self.try_out)
        self._pages.addWidget(self.reference)
        beside = framed(column(self._pages))
        beside.setFixedWidth(_BESIDE_WIDTH)
        body = row(column(text, self.mistakes), beside, spacing=10)
        foot = row(growing(self.note), button("Save a copy…", self._save_file), self.use_button)
        self.setLayout(column(tools, body, foot, margins=(12, 10)))

    def _connect(self) -> None:
        self.source.textChanged.connect(self._pause.wait)
        self.mistakes.line_wanted.connect(self.source.go_to)
        self.parts.written.connect(self.read)
        self.parts.said.connect(self._say)
        self.beside.changed.connect(self._turn_page)
        self.reference.said.connect(self._say)
        self.reference.example_wanted.connect(partial(self.parts.add_example, self._base_game))
        self.reference.left.connect(self._leave_reference)
        self.finished.connect(self._finish)
        keys: dict[str, Callable[[], object]] = {
            "F1": partial(self.beside.pick, _REFERENCE),
            "Ctrl+F": self._find,
            "Ctrl+H": self.find_bar.open,
            "F3": self.find_bar.find_next,
            "Shift+F3": self.find_bar.find_previous,
        }
        add_shortcuts(self, keys)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keep Esc from closing the window: it is for the card, the sheet and the find bar."""
        if event.key() == Qt.Key.Key_Escape and self.source.hasFocus():
            self.find_bar.put_away()

    def read(self) -> None:
        """Keep the text as a draft, and start checking it for mistakes."""
        self._pause.stop()
        self._keep_draft()
        text = self.source.toPlainText()
        self._worker.cancel()
        self._worker.run(
            partial(mistakes_and_warnings_in, text),
            partial(self._show_checked, text),
            self._show_refusal,
        )

    def _own_text(self) -> str:
        """Return the campaign's rules if they can be edited, or else the freeform game's."""
        settings = self._live.campaign.settings
        editable = settings.system_text or settings.system in shipped_ids()
        return self._live.campaign.system_text if editable else system_text("freeform")

    def _keep_draft(self) -> None:
        text = self.source.toPlainText()
        draft = "" if text == self._own_text() else text
        with suppress(Refusal):  # a read-only campaign's rules can still be tried
            self._live.campaign.bookmarks.keep_system_draft(draft)

    def _show_checked(self, text: str, found: list[Mistake]) -> None:
        """Show what checking a text found, and try the text out if that was only warnings."""
        self.mistakes.display(found[:_MOST_MISTAKES])
        self.source.mark(found[:_MOST_MISTAKES])
        with suppress(UnreadableSystem):
            self._last_good = read_system(text)
            self.parts.display(self._last_good)
        mistakes = [each for each in found if not each.is_warning]
        self.use_button.setEnabled(not mistakes)
        self.try_out.setEnabled(not mistakes)  # it shows the last text that worked
        self.note.setText(self._news if text == self._news_is_of else self._status_of(text))
        if not mistakes and text != self._playing:
            self._play(text)

    def _status_of(self, text: str) -> str:
        campaign = self._live.campaign
        if campaign.rules_trouble:
            return "The campaign’s rules are off until you use a text with no mistakes."
        if text == campaign.system_text:
            return "These are the campaign’s rules."
        return f"A draft, kept with the campaign, which still plays {campaign.game.system.name}."

    def _play(self, text: str) -> None:
        focus = QApplication.focusWidget()
        self._playing = text
        self.try_out.play(text, self.parts.take_added_action())
        if focus and not self.try_out.isAncestorOf(focus):
            focus.setFocus()  # the card takes it as it opens
            focus.activateWindow()
        elif not self.isActiveWindow():
            self.source.setFocus()

    def _say(self, news: str) -> None:
        """Show a sentence in place of the status, until the text changes."""
        self._news, self._news_is_of = news, self.source.toPlainText()
        self.note.setText(news)

    def _show_refusal(self, refusal: Refusal) -> None:
        self.note.setText(str(refusal))

    def _names_at_cursor(self, typed: list[str]) -> list[Name]:
        return names_in_text(self.source.toPlainText(), self.source.selection[0], self._last_good)

    def _find(self) -> None:
        """Search whichever is being read: the reference, or the text."""
        if self.reference.isAncestorOf(self.focusWidget()):
            self.reference.search.setFocus()
        else:
            self.find_bar.open()

    def _turn_page(self) -> None:
        """Show the trial, or the reference at the key that the cursor is on."""
        self._pages.setCurrentIndex(self.beside.value)
        if self.beside.value == _REFERENCE:
            self.reference.open_at(self.source.toPlainText(), self.source.selection[0])

    def _leave_reference(self) -> None:
        self.beside.pick(_TRIAL)
        self.source.setFocus()

    def _load(self, name: str | None) -> None:
        """Replace the text with a shipped game's or a file's, or for None the campaign's own."""
        try:
            text = system_text(name) if name else self._own_text()
        except Refusal as refusal:
            self._show_refusal(refusal)
            return
        self.source.change_to(text)
        self.source.go_to(1)
        self.read()

    def _open_file(self) -> None:
        if path := ask_for_file(self, "A system file", _KINDS):
            self._load(str(path))

    def _save_file(self) -> None:
        if path := ask_where_to_save(self, Path(FILE).stem, "toml", "Save a copy"):
            try:
                with replacing(path) as file:
                    file.write_text(self.source.toPlainText(), encoding="utf-8")
                self.note.setText(f"Wrote {path}")
            except Refusal as refusal:
                self._show_refusal(refusal)

    def _use_in_campaign(self) -> None:
        try:
            news = change_system(self._live.campaign, self.source.toPlainText())
        except Refusal as refusal:
            self._show_refusal(refusal)
            return
        sentences = (
            "The campaign now plays these rules.",
            news,
            native_keys("Ctrl+Z takes that back."),
        )
        self._live.said.emit(" ".join(filter(None, sentences)))
        self.close()

    def _finish(self) -> None:
        self._keep_draft()
        self._worker.close()
        self.try_out.finish()
