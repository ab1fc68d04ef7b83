"""The lower half of the page: all of the campaign's sounds, to search, play and put to use."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from ui.features.sound.desk import KIND_NAMES, Desk
from ui.features.sound.sound_list import ROW_HEIGHT, SoundList
from ui.kit.keys import ENTER
from ui.kit.popup import ask_text
from ui.kit.widgets import (
    Label,
    LineEntry,
    button,
    column,
    growing,
    no_mnemonic,
    passing_menu,
    row,
    styled,
)
from vtt.operations import playlists
from vtt.operations.sound_library import delete_sounds, rename_sound, set_kind
from vtt.operations.soundtrack import put_on_board, put_on_scene, set_campaign_music
from vtt.queries.soundtrack import Playable, kind_of, search_sounds
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist, SceneUse
from vtt.session.soundtrack import Soundtrack

_EMPTY = (
    "Drop MP3, OGG, Opus, FLAC, WAV or M4A files here, or whole folders. "
    "They are kept in the campaign."
)


class Library(QWidget):
    """A search box over the list of sounds and playlists."""

    playlist_wanted = Signal(int)  # to be shown in the upper half

    def __init__(self, desk: Desk, verb_of: Callable[[Playable], str]) -> None:
        super().__init__()
        self._desk = desk
        self._listed: object = None  # all that the list was last made from
        self.search = LineEntry("Find a sound", placeholder="Find a sound")
        self._add = button("Add…", desk.arrivals.ask_for_files, hint="Add sounds from files")
        self.hint = Label(role="muted", wrap=True)
        self.shelf = SoundList("Sounds", verb_of)
        self.shelf.setMinimumHeight(2 * ROW_HEIGHT)
        heading = row(growing(self.search), self._add)
        self.setLayout(column(heading, self.hint, self.shelf, spacing=4))
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self.refresh)
        self.search.escaped.connect(desk.focus.map_wanted)
        self.shelf.play_wanted.connect(self._play_or_stop)
        self.shelf.removal_wanted.connect(self._delete)
        self.shelf.customContextMenuRequested.connect(self._open_menu)

    def refresh(self) -> None:
        campaign = self._desk.campaign
        listed = self.search.text(), campaign.revision(Sound), campaign.revision(Playlist)
        if listed != self._listed:
            self._listed = listed
            self.shelf.fill(search_sounds(campaign, self.search.text()))
            has_sounds = bool(campaign.find(Sound))
            styled(self._add, "" if has_sounds else "primary")
            nothing_found = "" if self.shelf.records else "No sound fits that."
            self.hint.say(nothing_found if has_sounds else _EMPTY)
        soundtrack = self._desk.soundtrack
        music = None if soundtrack.paused else soundtrack.music
        playing = soundtrack.trial, music and music.track.id, music and music.source.id
        self.shelf.show_playing({each for each in playing if each})

    def show_sounds(self, sound_ids: Collection[int]) -> None:
        self.search.clear()
        self.refresh()
        self.shelf.choose(sound_ids)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Go from the search to its first sound on Enter or Down."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if self.shelf.records and event.key() in (*ENTER, Qt.Key.Key_Down):
            self.shelf.setFocus()
            self.shelf.choose([self.shelf.records[0].id])
            return True
        return False

    def _play_or_stop(self, record: Playable) -> None:
        do = self._desk.sound.do
        if record.id == self._desk.soundtrack.trial:
            do(Soundtrack.try_out, None)
        elif record.id in self.shelf.playing:
            do(Soundtrack.stop_music)
        elif kind_of(record) == "music":
            do(Soundtrack.play_now, record.id)
        else:
            do(Soundtrack.try_out, record.id)

    def _delete(self, records: list[Playable]) -> None:
        self._desk.live.do(delete_sounds, [each.id for each in records])

    def _open_menu(self, point: QPoint) -> None:
        if not (chosen := self.shelf.chosen):
            return
        desk = self._desk
        first = chosen[0]
        menu = passing_menu(self)
        if len(chosen) == 1:
            menu.addAction("Play it now", partial(desk.sound.do, Soundtrack.play_now, first.id))
        if len(chosen) == 1 and isinstance(first, Sound):
            menu.addAction("Listen to it", partial(desk.sound.do, Soundtrack.try_out, first.id))
        menu.addSeparator()
        self._list_uses(menu, chosen)
        menu.addSeparator()
        if sounds := [each for each in chosen if isinstance(each, Sound)]:
            self._list_kinds(menu.addMenu("Kind"), sounds)
        if len(chosen) == 1 and isinstance(first, Playlist):
            menu.addAction("Its tracks", partial(self.playlist_wanted.emit, first.id))
        if len(chosen) == 1:
            rename = partial(rename_sound, desk.campaign, first.id)
            menu.addAction("Rename…", partial(ask_text, self, "Name", first.name, "Rename", rename))
        menu.addAction("Delete", partial(self._delete, chosen))
        menu.popup(self.shelf.viewport().mapToGlobal(point))

    def _list_uses(self, menu: QMenu, chosen: list[Playable]) -> None:
        do = self._desk.live.do
        ids = [each.id for each in chosen]
        are_sounds = all(isinstance(each, Sound) for each in chosen)
        if scene := self._desk.focus.scene:

            def put(use: SceneUse) -> None:
                do(put_on_scene, scene.id, use, ids)

            menu.addAction("This scene’s music", partial(put, "music"))
            menu.addAction("This scene’s fight music", partial(put, "fight"))
            loop = menu.addAction("A loop on this scene", partial(put, "ambience"))
            loop.setVisible(are_sounds)
        menu.addAction("The usual fight music", partial(do, set_campaign_music, "fight", ids))
        menu.addAction("On the board", partial(do, put_on_board, ids)).setVisible(are_sounds)
        lists = menu.addMenu("Into a playlist")
        lists.addAction("New playlist", partial(self._add_playlist, ids))
        for each in self._desk.campaign.find(Playlist):
            put_in = partial(do, playlists.put_in_playlist, each.id, ids)
            lists.addAction(no_mnemonic(each.name), put_in)

    def _list_kinds(self, menu: QMenu, sounds: list[Sound]) -> None:
        ids = [each.id for each in sounds]
        for kind, name in KIND_NAMES.items():
            choice = menu.addAction(name, partial(self._desk.live.do, set_kind, ids, kind))
            choice.setCheckable(True)
            choice.setChecked(all(each.kind == kind for each in sounds))

    def _add_playlist(self, sound_ids: list[int]) -> None:
        if playlist := self._desk.live.do(playlists.add_playlist, "Playlist", sound_ids):
            self.playlist_wanted.emit(playlist.id)
