"""One playlist at a time, to fill and put in order."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, QSize
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from ui.features.sound.desk import Desk
from ui.features.sound.drops import SoundDrops, Take
from ui.features.sound.sound_list import ROW_HEIGHT, SoundList
from ui.kit.popup import ask_text
from ui.kit.widgets import Label, column, growing, icon_button, passing_menu, row
from vtt.operations import playlists
from vtt.operations.sound_library import delete_sounds, rename_sound
from vtt.queries.soundtrack import Playable, tracks_of
from vtt.records.soundtrack import Playlist
from vtt.session.soundtrack import Soundtrack

_HEIGHT = 5 * ROW_HEIGHT + 30


class PlaylistPart(QWidget):
    """A choice of playlist, its shuffle, and its tracks. With none yet, a drop makes the first."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._listed: tuple[Playlist, ...] = ()
        self.choice = QComboBox()
        self.choice.setAccessibleName("Playlist")
        self.choice.setPlaceholderText("No playlist yet")
        self.choice.currentIndexChanged.connect(self.refresh)
        self._play = icon_button("play", "Play this playlist now", self._play_all)
        self.shuffle = icon_button("shuffle-variant", "Shuffle", self._toggle_shuffle)
        self.shuffle.setCheckable(True)
        menu = QMenu(self)
        menu.addAction("New playlist", self.add)
        self._on_playlist = [
            menu.addAction("Rename…", self._ask_name),
            menu.addAction("Delete the playlist", self._delete),
        ]
        self.hint = Label("Drag tracks here from the list below.", "muted", wrap=True)
        self.tracks = SoundList("Tracks", lambda _: "Remove")
        self.tracks.setMinimumHeight(2 * ROW_HEIGHT)
        self.tracks.play_wanted.connect(self._play_from)
        self.tracks.verb_wanted.connect(self._remove)
        self.tracks.removal_wanted.connect(self._remove)
        self.tracks.customContextMenuRequested.connect(self._open_menu)
        more = icon_button("dots-horizontal", "New, rename or delete", menu)
        heading = row(growing(self.choice), self._play, self.shuffle, more, spacing=2)
        self.setLayout(column(heading, self.hint, self.tracks, spacing=4))
        drops = SoundDrops(self.tracks.viewport(), desk.arrivals, self._taker_at)
        drops.hovered.connect(self.tracks.show_drag)
        SoundDrops(self, desk.arrivals, lambda _: self.taker())

    @property
    def playlist(self) -> Playlist | None:
        return self._desk.campaign.maybe(Playlist, self.choice.currentData())

    def sizeHint(self) -> QSize:
        return QSize(100, _HEIGHT)

    def refresh(self) -> None:
        self._list_playlists()
        playlist = self.playlist
        for action in self._on_playlist:
            action.setEnabled(playlist is not None)
        self._play.setEnabled(playlist is not None)
        self.shuffle.setEnabled(playlist is not None)
        self.shuffle.setChecked(bool(playlist and playlist.shuffle))
        self.tracks.fill(tracks_of(self._desk.campaign, playlist) if playlist else [])
        self.hint.setVisible(not self.tracks.records)
        music = None if self._desk.soundtrack.paused else self._desk.soundtrack.music
        self.tracks.show_playing({music.track.id} if music and music.source == playlist else ())

    def show_playlist(self, playlist_id: int) -> None:
        self._list_playlists()
        self.choice.setCurrentIndex(self.choice.findData(playlist_id))

    def add(self, sound_ids: list[int] | None = None) -> None:
        """Make a playlist, and turn to it."""
        if playlist := self._desk.live.do(playlists.add_playlist, "Playlist", sound_ids or ()):
            self.show_playlist(playlist.id)

    def taker(self, place: int | None = None) -> Take:
        """Return what puts sounds into the playlist that is shown."""
        if self.playlist is None:
            return self.add
        playlist_id = self.playlist.id
        return lambda ids: self._desk.live.do(playlists.put_in_playlist, playlist_id, ids, place)

    def _taker_at(self, point: QPoint) -> Take:
        return self.taker(self.tracks.place_at(point))

    def _list_playlists(self) -> None:
        found = self._desk.campaign.find(Playlist)
        if found == self._listed:
            return
        self._listed = found
        chosen = self.choice.currentData()
        with QSignalBlocker(self.choice):
            self.choice.clear()
            for each in sorted(found, key=lambda each: each.name.casefold()):
                self.choice.addItem(each.name, each.id)
            self.choice.setCurrentIndex(max(0, self.choice.findData(chosen)))

    def _play_all(self) -> None:
        self._desk.sound.do(Soundtrack.play_now, self.choice.currentData())

    def _play_from(self, track: Playable) -> None:
        if track.id in self.tracks.playing:
            self._desk.sound.do(Soundtrack.stop_music)
        else:
            self._desk.sound.do(Soundtrack.play_now, self.choice.currentData(), track.id)

    def _toggle_shuffle(self) -> None:
        if playlist := self.playlist:
            self._desk.live.do(playlists.set_shuffle, playlist.id, not playlist.shuffle)
        self.refresh()

    def _remove(self, tracks: list[Playable]) -> None:
        track_ids = {each.id for each in tracks}
        self._desk.live.do(playlists.take_from_playlist, self.choice.currentData(), track_ids)

    def _ask_name(self) -> None:
        if playlist := self.playlist:
            rename = partial(rename_sound, self._desk.campaign, playlist.id)
            ask_text(self, "The playlist’s name", playlist.name, "Rename", rename)

    def _delete(self) -> None:
        self._desk.live.do(delete_sounds, [self.choice.currentData()])

    def _open_menu(self, point: QPoint) -> None:
        if not (chosen := self.tracks.chosen):
            return
        track_ids = [each.id for each in chosen]
        first, last = (self.tracks.records.index(each) for each in (chosen[0], chosen[-1]))
        menu = passing_menu(self)
        menu.addAction("Move up", partial(self.taker(max(0, first - 1)), track_ids))
        menu.addAction("Move down", partial(self.taker(last + 2), track_ids))
        menu.addAction("Remove from the playlist", partial(self._remove, chosen))
        menu.popup(self.tracks.viewport().mapToGlobal(point))
