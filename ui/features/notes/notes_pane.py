"""The notes: a list to search, and the one that is open."""

import posixpath
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget

from rules.numbers import plural
from ui.canvas.gm_canvas import GmCanvas
from ui.features.notes.note_page import NotePage
from ui.features.notes.note_shelf import NoteShelf
from ui.features.notes.pins import Pins
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import ask_text
from ui.kit.while_shown import WhileShown
from ui.kit.widgets import Label, LineEntry, column, framed, growing, icon_button, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.links import changes_links
from vtt.geometry.grid import Point
from vtt.operations import notes
from vtt.queries.note_listing import list_notes
from vtt.queries.notes import notes_under
from vtt.records.base import Record
from vtt.records.notes import Note, Pin
from vtt.store.editing import Notice
from vtt.text.key_names import native_keys


class NotesPane(QStackedWidget):
    """The Notes page, which shows either the list or one open note."""

    wanted = Signal()  # its page should come forward

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._canvas = canvas
        Pins(live, focus, canvas)
        self.search = LineEntry("Search the notes", placeholder="Search")
        self.shelf = NoteShelf()
        self.folder = ""  # the one that is listed
        self._last_opened: int | None = None
        self._hint = Label(role="muted", wrap=True)
        more = QMenu(self)
        self.page = NotePage(live, focus, more)
        chosen = partial(Command, enabled=lambda: self._note, within=self.shelf)
        commands.add(
            Command("new_note", "New note", self._add, ("Ctrl+Shift+M",), menu=menus.EDIT_NOTES),
            Command(
                "new_pin",
                "Pin a new note here",
                self._add_pin,
                enabled=lambda: focus.scene,
                menu=menus.EDIT_NOTES,
            ),
            Command(
                "find_note",
                "Search the notes",
                self._start_search,
                ("Ctrl+F",),
                menu=menus.EDIT_NOTES,
            ),
            chosen("pin_note", "Pin this note to the map", self._pin),
            chosen(
                "go_to_pin", "Go to this note’s pin", self._go_to_pin, enabled=lambda: self._pins
            ),
            chosen(
                "unpin_note", "Remove this note’s pins", self._unpin, enabled=lambda: self._pins
            ),
            chosen("move_note", "Move this note to a folder…", self._ask_folder),
            chosen("delete_note", "Delete this note", self._delete, ("Del",)),
        )
        more.addActions(self.shelf.actions())
        top = row(growing(self.search), commands.button("new_note", "+ Note"))
        folder_menu = QMenu(self)
        folder_menu.addAction("Delete this folder and its notes", self._delete_folder)
        self._folder_name = Label(role="strong", wrap=True)
        self._folder_bar = framed(
            row(
                icon_button("arrow-up", "Out of this folder", self._go_up),
                growing(self._folder_name),
                icon_button("dots-vertical", "More for this folder", folder_menu),
                spacing=0,
            )
        )
        self._list = framed(column(top, self._folder_bar, self.shelf, self._hint))
        self.setContentsMargins(8, 6, 8, 6)
        self.addWidget(self._list)
        self.addWidget(self.page)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self._open_chosen)
        self.shelf.opened.connect(self._open_chosen)
        for changed in (self.shelf.itemSelectionChanged, self.currentChanged, more.aboutToShow):
            changed.connect(commands.refresh)
        self.page.closed.connect(self._show_list)
        focus.record_wanted.connect(self._open)
        self._listing = WhileShown(self, self._refresh)
        focus.scene_changed.connect(self._listing.refresh)
        live.changed.connect(self._follow_change)
        self._listing.refresh()

    @property
    def _note(self) -> Note | None:
        """The note that is open, or else the one chosen in the list."""
        note_id = self.page.note.id if self.page.note else self.shelf.chosen
        return self._live.campaign.maybe(Note, note_id)

    @property
    def _pins(self) -> tuple[Pin, ...]:
        return self._live.campaign.find(Pin, note_id=self._note.id) if self._note else ()

    def _follow_change(self, notice: Notice) -> None:
        if notice.touches(Note, Pin):
            self._listing.refresh()
        if self.page.note and (notice.touches(Note) or changes_links(notice)):
            self.page.refresh()

    def _refresh(self) -> None:
        """List the open folder, or what a search finds in it. This waits while a note is open."""
        if self.page.note:
            return
        campaign = self._live.campaign
        while self.folder and not notes_under(campaign, self.folder):
            self.folder = self.folder.rpartition("/")[0]
        words = self.search.text().casefold().split()
        listing = list_notes(campaign, self.folder, words, self._focus.scene_id)
        self.shelf.show_listing(listing)
        self._hint.say(listing.hint)
        self._folder_name.setText(self.folder.rpartition("/")[2])
        self._folder_bar.setVisible(bool(self.folder))
        self.search.setPlaceholderText("Search this folder" if self.folder else "Search")

    def _show_list(self) -> None:
        self._refresh()
        if self._last_opened is not None:
            self.shelf.choose(self._last_opened)
            self._last_opened = None
        self.setCurrentWidget(self._list)

    def _open_chosen(self) -> None:
        if name := self.shelf.chosen_folder:
            self._enter(posixpath.join(self.folder, name))
        else:
            self._open(self._note)

    def _enter(self, folder: str) -> None:
        self.folder = folder
        self._refresh()
        self.shelf.setCurrentRow(0)
        self.shelf.scrollToTop()

    def _go_up(self) -> None:
        above, _, name = self.folder.rpartition("/")
        self._enter(above)
        self.shelf.choose_folder(name)

    def _open(self, record: Record | None) -> None:
        if isinstance(record, Note):
            self.wanted.emit()
            self.page.open(record)
            self._last_opened = record.id
            self.setCurrentWidget(self.page)

    def _start_search(self) -> None:
        self.page.leave()
        self._enter("")
        self.wanted.emit()
        self.search.setFocus()
        self.search.selectAll()

    def _ask_folder(self) -> None:
        if note := self._note:
            move = partial(notes.move_note, self._live.campaign, note.id)
            ask_text(self, "Folder", note.folder, "Move", move, "Such as Places/Harbour")

    def _open_new(self, note: Note) -> None:
        """Open a new note, ready for its name to be typed."""
        self._open(note)
        self.page.name.setFocus()
        self.page.name.selectAll()

    def _add(self) -> None:
        if note := self._live.do(notes.add_note, "", "", self.folder):
            self._open_new(note)

    def _add_pin(self) -> None:
        self.pin_new(self._canvas.spot(self._canvas.pointer))

    def pin_new(self, at: Point) -> None:
        """Pin a new note at a point of the scene in view, and open it."""
        scene = self._focus.scene
        if scene is None:
            return
        if pin := self._live.do(notes.pin_note, None, scene.id, at):
            self._open_new(self._live.campaign.get(Note, pin.note_id))

    def _pin(self) -> None:
        scene = self._focus.scene
        if self._note and scene:
            self._live.do(notes.pin_note, self._note.id, scene.id, self._canvas.spot())

    def _go_to_pin(self) -> None:
        if self._pins:
            pin = self._pins[0]
            self._focus.show_scene(pin.scene_id)
            self._canvas.bring_into_view((pin.x, pin.y))

    def _unpin(self) -> None:
        self._live.do(notes.remove_pins, *(pin.id for pin in self._pins))

    def _delete(self) -> None:
        if note := self._note:
            self.page.commit()
            self._live.do(notes.delete_note, note.id)

    def _delete_folder(self) -> None:
        folder = self.folder
        count = len(notes_under(self._live.campaign, folder))
        self._live.do(notes.delete_folder, folder)
        if not notes_under(self._live.campaign, folder):
            self._live.said.emit(
                f"Deleted {plural(count, 'note')}. {native_keys('Ctrl+Z')} takes that back."
            )
