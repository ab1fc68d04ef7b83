"""The system editor: a game's text, its mistakes, and the game itself at work."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QTextCursor
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QWidget,
)

from rules.errors import Refusal
from rules.loading.lines import Mistake
from rules.loading.system_files import FILE, load_system, read_system, shipped_ids, system_text
from rules.loading.trial_run import mistakes_and_warnings_in
from ui.kit import theme
from ui.kit.cards import RECORD
from ui.kit.files import ask_for_file, ask_where_to_save
from ui.kit.pause import Pause
from ui.kit.widgets import Label, button, column, growing, row
from ui.kit.worker import Worker
from ui.state.live_campaign import LiveCampaign
from ui.system_editor.snippets import SNIPPETS, snippet
from ui.system_editor.source_edit import SourceEdit
from ui.system_editor.try_out import TryOut
from vtt.disk.scratch import replacing
from vtt.operations.systems import change_system

_PAUSE = 400  # ms
_MOST_MISTAKES = 50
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
        self._added_key = ""  # the key of a snippet just added, to try if it is an action
        self.setWindowTitle("Your own game")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.source = SourceEdit()
        self.mistakes = QListWidget()
        self.try_out = TryOut()
        self.mistakes.setAccessibleName("Mistakes")
        self.mistakes.setWordWrap(True)
        self.mistakes.setFixedHeight(84)
        self.note = Label(role="muted", wrap=True)
        start = button("Start from", lambda: None, "option")
        starts = QMenu(self)
        start.setMenu(starts)
        for key in shipped_ids():
            starts.addAction(load_system(key).name, partial(self._load, key))
        starts.addSeparator()
        starts.addAction("The campaign’s rules as they are", partial(self._load, None))
        starts.addAction("A file…", self._open_file)
        adders = (
            button(f"+ {kind}", partial(self._add_snippet, kind), "option") for kind in SNIPPETS
        )
        self.use_button = button("Use in this campaign", self._use_in_campaign, "primary")
        text = column(row(*adders, None, start, spacing=4), self.source, self.mistakes)
        foot = row(growing(self.note), button("Save a copy…", self._save_file), self.use_button)
        self.setLayout(column(row(text, self.try_out), foot, margins=(12, 10)))
        self._pause = Pause(self, _PAUSE, self.read)
        self.source.setPlainText(campaign.bookmarks.system_draft or self._own_text())
        self.source.textChanged.connect(self._pause.wait)
        for signal in (self.mistakes.itemClicked, self.mistakes.itemActivated):
            signal.connect(lambda item: self.source.go_to(item.data(RECORD) or 1))
        self.finished.connect(self._finish)
        self.resize((parent.size() * 0.96).boundedTo(self.screen().availableSize()))
        self.read()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ignore keys: Esc is for the card and the sheet here, and must not close the window."""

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
        self._list_mistakes(found[:_MOST_MISTAKES])
        mistakes = [each for each in found if not each.is_warning]
        self.use_button.setEnabled(not mistakes)
        self.try_out.setEnabled(not mistakes)  # it shows the last text that worked
        self.note.setText(self._status_of(text))
        if not mistakes and text != self._playing:
            self._play(text)

    def _list_mistakes(self, mistakes: list[Mistake]) -> None:
        self.mistakes.clear()
        for each in mistakes:
            item = QListWidgetItem(str(each), self.mistakes)
            item.setData(RECORD, each.line)
            item.setForeground(QColor(theme.ACCENT if each.is_warning else theme.BAD))
        if not mistakes:
            self.mistakes.addItem("No mistakes found.")
        self.source.mark(each.line for each in mistakes)

    def _status_of(self, text: str) -> str:
        campaign = self._live.campaign
        if campaign.rules_trouble:
            return "The campaign’s rules are off until you use a text with no mistakes."
        if text == campaign.system_text:
            return "These are the campaign’s rules."
        return f"A draft, kept with the campaign, which still plays {campaign.game.system.name}."

    def _play(self, text: str) -> None:
        typing = QApplication.focusWidget() is self.source
        self._playing = text
        self.try_out.play(text)
        if self._added_key in read_system(text).actions:
            self.try_out.try_action(self._added_key)
        self._added_key = ""
        if typing or not self.isActiveWindow():
            self.source.setFocus()  # the card takes it as it opens

    def _show_refusal(self, refusal: Refusal) -> None:
        self.note.setText(str(refusal))

    def _add_snippet(self, kind: str) -> None:
        self._added_key, more = snippet(kind, self.source.toPlainText())
        self.source.moveCursor(QTextCursor.MoveOperation.End)
        self.source.insertPlainText(more)
        self.source.ensureCursorVisible()
        self.source.setFocus()
        self.read()

    def _load(self, name: str | None) -> None:
        """Replace the text with a shipped game's or a file's, or for None the campaign's own."""
        try:
            text = system_text(name) if name else self._own_text()
        except Refusal as refusal:
            self._show_refusal(refusal)
            return
        self.source.selectAll()
        self.source.insertPlainText(text)  # so that Ctrl+Z brings the old text back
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
        sentences = "The campaign now plays these rules.", news, "Ctrl+Z takes that back."
        self._live.said.emit(" ".join(filter(None, sentences)))
        self.close()

    def _finish(self) -> None:
        self._keep_draft()
        self._worker.close()
        self.try_out.finish()
