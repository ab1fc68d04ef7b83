"""The Sound page: what is playing, the slots that sounds go into, and the library under them."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy, QWidget

from ui.features.sound.board_part import BoardPart
from ui.features.sound.desk import Desk
from ui.features.sound.drops import Arrivals
from ui.features.sound.library import Library
from ui.features.sound.now_playing import NowPlaying
from ui.features.sound.playlist_part import PlaylistPart
from ui.features.sound.scene_part import CampaignPart, ScenePart
from ui.features.sound.table_sound import TableSound
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, column, framed, growing
from ui.workspace.context import FeatureContext
from vtt.operations.imports import ImportResult
from vtt.operations.soundtrack import put_on_board, put_to_use
from vtt.queries.soundtrack import Playable, kind_of
from vtt.records.sounds import Sound

_TITLES = {"scene": "Scene", "board": "Board", "playlists": "Playlists", "campaign": "Campaign"}
_MOST_SLOTS_HEIGHT = 182  # a scene with three loops; with more they scroll
_LEAST_SLOTS_HEIGHT = 96  # on a small screen


class _Slots(QScrollArea):
    """An area that is as high as what is in it, up to a limit."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._content = growing(framed(layout))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setWidget(self._content)

    def sizeHint(self) -> QSize:
        return QSize(100, min(self._content.sizeHint().height(), _MOST_SLOTS_HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(100, _LEAST_SLOTS_HEIGHT))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


class SoundPage(QWidget):
    """One of four parts stands over the library, so that a sound can be dragged to any slot."""

    def __init__(self, context: FeatureContext, sound: TableSound, parent: QWidget) -> None:
        super().__init__(parent)
        arrivals = Arrivals(context.requests, context.window)
        desk = self._desk = Desk(context.live, context.focus, context.commands, sound, arrivals)
        self.now_playing = NowPlaying(desk)
        self.trouble = Label(role="problem", wrap=True)
        self.picker = Picker(_TITLES)
        self.scene = ScenePart(desk)
        self.board = BoardPart(desk)
        self.playlists = PlaylistPart(desk)
        self.campaign = CampaignPart(desk)
        parts = self.scene, self.board, self.playlists, self.campaign
        self._parts: dict[str, ScenePart | BoardPart | PlaylistPart | CampaignPart] = {
            key: parts[place] for place, key in enumerate(_TITLES)
        }
        self._slots = _Slots(column(*parts))
        self.library = Library(desk, self._verb_of)
        box = column(self.now_playing, self.trouble, self.picker, margins=(8, 6))
        box.addWidget(self._slots)
        box.addWidget(self.library, 1)
        self.setLayout(box)
        self.picker.changed.connect(self.refresh)
        self.library.shelf.verb_wanted.connect(self._put_to_use)
        self.library.playlist_wanted.connect(self._show_playlist)
        sound.changed.connect(self.refresh)  # as it does after each change to the campaign
        context.focus.scene_changed.connect(self.refresh)

    def refresh(self) -> None:
        """Bring all that shows up to date. While the page is behind another, that is nothing."""
        if not self.isVisible():
            return
        sound = self._desk.sound
        if self._desk.campaign.find(Sound):
            sound.player.prepare()  # to learn what is missing before the GM needs it
        self.trouble.say(sound.trouble)
        self.now_playing.refresh()
        self.library.refresh()
        shown = self._parts[self.picker.value]
        for part in self._parts.values():
            part.setVisible(part is shown)
        shown.refresh()

    def begin(self, errand: str) -> None:
        """Start on what a command has asked for."""
        match errand:
            case "search":
                self.library.search.setFocus()
                self.library.search.selectAll()
            case "add":
                self._desk.arrivals.ask_for_files()
            case "playlist":
                self.picker.pick("playlists")
                self.playlists.add()
            case "volumes":
                self.now_playing.open_volumes()

    def take_imports(self, results: list[ImportResult]) -> None:
        """Select the sounds that have come in, and give a slot those that were dropped on it."""
        if sound_ids := {each.sound.id for each in results if each.sound}:
            self.library.show_sounds(sound_ids)
        self._desk.arrivals.hand_over(results)

    def _show_playlist(self, playlist_id: int) -> None:
        self.picker.pick("playlists")
        self.playlists.show_playlist(playlist_id)

    def _verb_of(self, record: Playable) -> str:
        """Return the label of the button that puts a sound where it most likely belongs."""
        if self.picker.value == "playlists":
            return "+ Playlist"
        is_for_board = self.picker.value == "board" and isinstance(record, Sound)
        return "+ Board" if is_for_board or kind_of(record) == "effect" else "+ Scene"

    def _put_to_use(self, records: list[Playable]) -> None:
        desk = self._desk
        ids = [each.id for each in records]
        verbs = set(map(self._verb_of, records))
        if verbs == {"+ Playlist"}:
            self.playlists.taker()(ids)
        elif verbs == {"+ Board"}:
            desk.live.do(put_on_board, ids)
            self.picker.pick("board")
        elif desk.focus.scene_id is None:
            desk.live.refused.emit("There is no scene yet to put it on.")
        else:
            desk.live.do(put_to_use, desk.focus.scene_id, ids)
            self.picker.pick("scene")
