"""The notes: a list to search, and the one that is open."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.features.notes.note_page import NotePage
from ui.features.notes.pins import Pins
from ui.kit import menus, mime
from ui.kit.cards import CardList
from ui.kit.commands import Command, Commands
from ui.kit.widgets import Label, LineEntry, column, framed, growing, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations import notes
from vtt.queries.notes import matching
from vtt.records import Note, Pin, Record, Scene
from vtt.store.editing import Notice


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
        self.shelf = CardList("Notes", mime.NOTE)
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
            chosen("delete_note", "Delete this note", self._delete, ("Del",)),
        )
        more.addActions(self.shelf.actions())
        top = row(growing(self.search), commands.button("new_note", "+ Note"))
        self._list = framed(column(top, self.shelf, self._hint))
        self.setContentsMargins(8, 6, 8, 6)
        self.addWidget(self._list)
        self.addWidget(self.page)
        self.search.textChanged.connect(self._refresh)
        for signal in (self.search.returnPressed, self.shelf.itemClicked, self.shelf.itemActivated):
            signal.connect(lambda *_: self._open(self._note))
        for changed in (self.shelf.itemSelectionChanged, self.currentChanged, more.aboutToShow):
            changed.connect(commands.refresh)
        self.page.closed.connect(lambda: self.setCurrentWidget(self._list))
        focus.record_wanted.connect(self._open)
        focus.scene_changed.connect(self._refresh)
        live.changed.connect(self._follow_change)
        self._refresh()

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
            self._refresh()
        if self.page.note and notice.touches(Note):
            self.page.refresh()

    def _refresh(self) -> None:
        """List the notes that have no pin, and those pinned on this scene.

        Those on other scenes wait for a search, or a dungeon's key would bury the rest.
        """
        campaign = self._live.campaign
        words = self.search.text().casefold().split()
        pinned = {pin.note_id for pin in campaign.find(Pin)}
        here = {pin.note_id for pin in campaign.find(Pin, scene_id=self._focus.scene_id)}
        everything = campaign.find(Note)
        unpinned = [note for note in everything if note.id not in pinned]
        elsewhere = [note for note in everything if note.id in pinned and note.id not in here]
        listed = sorted(unpinned, key=lambda note: note.name.casefold())
        listed += [note for note in everything if note.id in here]
        if words:
            listed += elsewhere
        scene_suffixes = {
            pin.note_id: f" · {campaign.get(Scene, pin.scene_id).name}"
            for pin in campaign.find(Pin)
            if pin.note_id not in here
        }
        cards = []
        for note in listed:
            excerpt = matching(note, words)
            if excerpt is not None:
                cards.append((note.id, note.name + scene_suffixes.get(note.id, ""), excerpt))
        self.shelf.fill(cards)
        if words:
            self._hint.say("" if cards else "No note has those words.")
        elif not everything:
            self._hint.say("Plots, rooms and handouts go here.")
        elif elsewhere:
            self._hint.say(f"{len(elsewhere)} more are on other scenes.")
        else:
            self._hint.say("Drag one onto the map to pin it.")

    def _open(self, record: Record | None) -> None:
        if isinstance(record, Note):
            self.wanted.emit()
            self.page.open(record)
            self.shelf.choose(record.id)
            self.setCurrentWidget(self.page)

    def _start_search(self) -> None:
        self.page.leave()
        self.wanted.emit()
        self.search.setFocus()
        self.search.selectAll()

    def _open_new(self, note: Note) -> None:
        """Open a new note, ready for its name to be typed."""
        self._open(note)
        self.page.name.setFocus()
        self.page.name.selectAll()

    def _add(self) -> None:
        if note := self._live.do(notes.add_note):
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
