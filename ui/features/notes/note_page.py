"""One note, to read or to write in. It is saved as it is typed."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QMenu, QTextBrowser, QWidget

from rules.errors import Refusal
from ui.features.notes.note_editor import NoteEditor
from ui.kit import theme
from ui.kit.files import ask_for_picture
from ui.kit.note_document import NoteDocument
from ui.kit.pause import Pause
from ui.kit.widgets import (
    LineEntry,
    button,
    column,
    framed,
    growing,
    icon_button,
    passing_menu,
    row,
)
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.campaign.links import Links, Target, linkable
from vtt.media.pictures import make_handout
from vtt.operations import notes
from vtt.operations.handouts import add_handout
from vtt.operations.tray_rolls import roll_in_tray
from vtt.queries.notes import pictures_in
from vtt.records.log import TrayRoll
from vtt.records.notes import Note, RollTable
from vtt.store.database import Unsaved
from vtt.text.note_markup import Destination, NotePart, bare_name

_PAUSE = 2000  # ms


def link_names(campaign: Campaign) -> list[str]:
    """Return the names that a [[link]] can lead to, in order."""
    counts = Counter(each.name for each in linkable(campaign))
    namesakes = (note for note in campaign.find(Note) if note.folder and counts[note.name] > 1)
    return sorted(
        {*counts, *(f"{note.folder}/{note.name}" for note in namesakes)}, key=str.casefold
    )


class NotePage(QWidget):
    """A note's name, and its text either laid out or in an editor."""

    closed = Signal()
    show_wanted = Signal(Note)
    menu_filling = Signal(object, object)  # the `QMenu` of whom to send it to, and the note
    trouble_changed = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus, more: QMenu) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._worker = Worker(self)
        self.note: Note | None = None  # as it was last shown
        self.trouble = ""  # why what is in the editor was not saved
        self.name = LineEntry("The note’s name", "quiet")
        self.view = QTextBrowser()
        self._document = NoteDocument(theme.font(13))
        self.view.setAccessibleName("The note")
        self.view.setOpenLinks(False)
        self.view.setDocument(self._document)
        self.editor = NoteEditor(partial(link_names, live.campaign))
        self._markup_buttons = framed(
            row(
                icon_button(
                    "eye-off-outline", "Make it secret", partial(self.editor.wrap, "%%", "%%")
                ),
                icon_button("link-variant", "Link", partial(self.editor.wrap, "[[", "]]")),
                icon_button("image-plus", "Add a picture", self._choose_picture),
                spacing=0,
            )
        )
        self._edit_button = button(
            "Edit", lambda: self.set_editing(self.editor.isHidden()), "option"
        )
        self._show_button = button(
            "Show to players", self._show_players, "option", "Without its secrets"
        )
        self._has_phones = False
        self._send_button = icon_button("cellphone-message", "Send to one player", self._send)
        self._send_button.hide()
        back = icon_button("arrow-left", "All notes", self.leave)
        head = row(back, growing(self.name), icon_button("dots-vertical", "More", more), spacing=0)
        foot = row(
            self._markup_buttons, self._show_button, self._send_button, None, self._edit_button
        )
        self.setLayout(column(head, self.view, self.editor, foot, spacing=4))
        self._pause = Pause(self, _PAUSE, partial(self.commit, quietly=True))
        self.editor.textChanged.connect(self._pause.wait)
        self.editor.left.connect(self.commit)
        self.editor.picture_given.connect(self._add_picture)
        self.name.committed.connect(self._rename)
        self.name.returnPressed.connect(self.editor.setFocus)
        self.view.anchorClicked.connect(self._follow_link)

    @property
    def unsaved_text(self) -> str | None:
        """The text in the editor, if the campaign does not have it yet."""
        if self.note and self.editor.document().isModified():
            return self.editor.toPlainText()
        return None

    def resume(self, text: str) -> None:
        """Go on with text that another window could not save."""
        self.set_editing(True)
        self.editor.setPlainText(text)
        self.editor.document().setModified(True)
        self.commit()

    def open(self, note: Note, editing: bool = False) -> None:
        """Show a note, unless the last one cannot be saved. An empty one opens for editing."""
        if not self.commit():
            return
        self.note = note
        self.refresh()
        self.set_editing(editing or not note.text)
        self.view.verticalScrollBar().setValue(0)

    def offer_sending(self, has_phones: bool) -> None:
        """Show the button that sends the note to a player's phone, or hide it."""
        self._has_phones = has_phones
        self._send_button.setVisible(has_phones and self.editor.isHidden())

    def leave(self) -> None:
        """Close the note, unless it cannot be saved."""
        if self.commit():
            self.note = None
            self.closed.emit()

    def set_editing(self, editing: bool) -> None:
        """Switch between the editor and the laid-out note. Unsaved text keeps the editor open."""
        if not self.commit():
            editing = True
        had_focus = self.editor.hasFocus()
        self.editor.setVisible(editing)
        self._markup_buttons.setVisible(editing)
        self.view.setVisible(not editing)
        self._show_button.setVisible(not editing)
        self._send_button.setVisible(self._has_phones and not editing)
        self._edit_button.setText("Done" if editing else "Edit")
        if editing:
            self.editor.setFocus()
        elif had_focus:
            self.view.setFocus()
        self._lay_out()

    def commit(self, quietly: bool = False) -> bool:
        """Save the text if it has changed, and return whether all is saved.

        Text that cannot be saved stays in view, and is tried again.
        """
        self._pause.stop()
        if self.note and self.editor.document().isModified():
            try:
                notes.write_note(self._live.campaign, self.note.id, self.editor.toPlainText())
            except Refusal as refusal:
                if not (quietly and isinstance(refusal, Unsaved)):  # which has a bar of its own
                    self._live.refuse(refusal)
                if isinstance(refusal, Unsaved):
                    self._pause.wait()
                self._set_trouble(str(refusal))
                return False
            self.editor.document().setModified(False)
        self._set_trouble("")
        return True

    def _set_trouble(self, trouble: str) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self.trouble_changed.emit()

    def refresh(self) -> None:
        """Show the note as the campaign now has it, or close if it is gone."""
        note = self._live.campaign.maybe(Note, self.note.id if self.note else None)
        self.note = note
        if note is None:
            self.editor.document().setModified(False)
            self._set_trouble("")
            self.closed.emit()
            return
        self.name.display(note.name)
        if not self.editor.document().isModified() and self.editor.toPlainText() != note.text:
            self.editor.setPlainText(note.text)
        self._lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.editor.isVisible():
            self.set_editing(False)
        else:
            self._focus.map_wanted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def _lay_out(self) -> None:
        """Lay the note out for the page's width, keeping the place that it is scrolled to."""
        if self.note is None or self.view.isHidden():
            return
        campaign = self._live.campaign
        text = self.note.text
        bar = self.view.verticalScrollBar()
        keys = pictures_in(campaign, text)
        links = Links(linkable(campaign))
        note = self.note
        place = bar.value()
        pictures = self._live.do(
            lambda _: {name: campaign.files.read(key) for name, key in keys.items()}
        )
        most = QSize(self.width() - 30, 600)

        def leads_to(part: NotePart) -> Destination | None:
            target = links.follow(part, note)
            if target is None:
                return None
            return "table" if isinstance(target.record, RollTable) else "other"

        self._document.write(text, pictures or {}, most, leads_to)
        self.view.moveCursor(QTextCursor.MoveOperation.Start)
        bar.setValue(place)

    def _rename(self, name: str) -> None:
        if self.note:
            self._live.do(notes.rename_note, self.note.id, name)
            self.name.display(self.note.name)

    def _send(self) -> None:
        menu = passing_menu(self)
        self.menu_filling.emit(menu, self.note)
        menu.popup(self._send_button.mapToGlobal(self._send_button.rect().bottomLeft()))

    def _show_players(self) -> None:
        self.show_wanted.emit(self.note)

    def _follow_link(self, address: QUrl) -> None:
        """Roll clicked dice, or open what a link names, making a note if nothing has that name."""
        campaign = self._live.campaign
        link = self._document.links.get(address.toString())
        if link is None or link.part.leads_outside or self.note is None:
            self._live.said.emit("A note opens nothing outside the campaign.")
            return
        part = link.part
        if part.kind == "dice":
            roll = TrayRoll(part.text, secret=campaign.rolls_in_secret or link.is_secret)
            self._live.play(partial(roll_in_tray, campaign, self._focus.scene_id, roll))
        elif target := Links(linkable(campaign)).follow(part, self.note):
            self._go_to(target)
        elif part.kind == "picture":
            self._live.refused.emit(f"The campaign has no picture called “{part.text}”.")
        elif note := self._live.do(notes.add_note, bare_name(part.text), "", self.note.folder):
            self._focus.open(note)

    def _go_to(self, target: Target) -> None:
        """Open a record, and scroll to the heading if it is a note that has it."""
        self._focus.open(target.record)
        if target.heading and self.note and self.note.id == target.record.id:
            if anchor := self._document.anchor_of(target.heading):
                self.view.scrollToAnchor(anchor)
            else:
                self._live.said.emit(f"{self.note.name} has no heading “{target.heading}”.")

    def _choose_picture(self) -> None:
        if path := ask_for_picture(self, "Add a picture"):
            self._add_picture(path)

    def _add_picture(self, given: Path | bytes) -> None:
        """Store a picture as a handout, and put it in the note if that is still open."""
        from vtt.importers.files import read_handout

        note = self.note

        def read(_: object) -> bytes:
            return read_handout(given) if isinstance(given, Path) else make_handout(given)

        def put(picture: bytes) -> None:
            name = given.stem if isinstance(given, Path) else "Picture"
            handout = self._live.do(add_handout, name, picture)
            if handout and note and self.note and self.note.id == note.id:
                self.editor.insertPlainText(f"![[{handout.name}]]\n")
                self.commit()

        self._worker.run(read, put, self._live.refuse)
