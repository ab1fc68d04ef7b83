"""Joins the soundtrack, which decides what the table hears, to the player that makes it heard."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from PySide6.QtCore import QObject, QTimer, Signal

from rules.dice.roll import CHANCE
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.sounds import Voice, gain_of
from vtt.queries.soundtrack import pad_at
from vtt.records.sounds import Sound
from vtt.session.players_presenter import Presenter
from vtt.session.soundtrack import Soundtrack
from vtt.store.editing import Notice

if TYPE_CHECKING:
    from ui.audio.player import SoundPlayer
    from vtt.operations.imports import ImportResult

P = ParamSpec("P")

_READY_AFTER = 1500  # milliseconds, in which a window that has just opened draws itself


class TableSound(QObject):
    """The table's speakers, and signals for the GM's controls.

    Read what is heard from `soundtrack`, but change it through `do`, so that the player follows.
    """

    changed = Signal()
    moved = Signal()  # the music has played on a little
    devices_changed = Signal()
    pad_played = Signal(int)

    def __init__(self, live: LiveCampaign, parent: QObject) -> None:
        super().__init__(parent)
        self._live = live
        self._player: SoundPlayer | None = None
        self.soundtrack = Soundtrack(live.campaign, live.players_views.hearing, CHANCE)
        self.muted = False
        self.trouble = ""  # why nothing can be heard
        self._is_wanted = False  # the GM has had something played, besides the default sounds
        self._untold = ""
        self._ready_soon = QTimer(self, interval=_READY_AFTER, singleShot=True)
        self._ready_soon.timeout.connect(self._get_ready)
        self._ready_soon.start()
        live.changed.connect(self._follow_campaign)

    @property
    def player(self) -> SoundPlayer:
        """The player, which is made at first need, so that it costs the start nothing."""
        if self._player is None:
            from ui.audio.player import SoundPlayer

            player = self._player = SoundPlayer(self._live.campaign.files.reader, self)
            player.set_muted(self.muted)
            player.ending.connect(self._go_on)
            player.failed.connect(self._pass_over)
            player.news.connect(self._tell)
            player.moved.connect(self.moved)
            player.devices_changed.connect(self._follow_devices)
        return self._player

    @property
    def is_audible(self) -> bool:
        """Whether what plays comes out of any speakers."""
        return not (self.muted or self.trouble)

    @property
    def uses_heard(self) -> set[int]:
        """The ids of the records whose music or loop comes out of them."""
        return self.soundtrack.uses_playing if self.is_audible else set()

    @property
    def music_position(self) -> float:
        """How many seconds of the track have played."""
        voice_id = self.soundtrack.music_voice_id
        progress = self._player.progress(voice_id) if self._player and voice_id else None
        return progress.position if progress else 0

    def do(
        self, change: Callable[Concatenate[Soundtrack, P], object], *args: P.args, **more: P.kwargs
    ) -> None:
        """Call a method of the soundtrack, and have what is heard follow."""
        change(self.soundtrack, *args, **more)
        self._play()

    def watch(self, presenter: Presenter) -> None:
        if self.soundtrack.watch(presenter):
            self._play()
            if presenter.has_screen:
                self._ready_soon.start()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        if self._player:
            self._player.set_muted(muted)
        self.changed.emit()

    def play_pad(self, number: int) -> None:
        """Play a one-shot of the board. If it is still playing, it starts again."""
        campaign = self._live.campaign
        pad = pad_at(campaign, number)
        if pad is None:
            return
        file = campaign.get(Sound, pad.sound_id).file
        voice = Voice(f"pad {number}", file, "effect", gain_of(pad.volume), loops=False)
        self.note_wanted()
        self.player.stop_once(voice.id)
        self.player.play_once(voice)
        self.pad_played.emit(number)

    def stop_one_shots(self) -> None:
        if self._player:
            self._player.stop_once()
        self.do(Soundtrack.try_out, None)

    def take_imports(self, results: list[ImportResult]) -> None:
        """Play all again if an import has mended a file that could not be played."""
        files = {each.sound.file for each in results if each.sound}
        if self.soundtrack.forget_failures(files):
            self.player.start_afresh()

    def close(self) -> None:
        # The campaign may go on in another window, which has speakers of its own.
        self._live.changed.disconnect(self._follow_campaign)
        self._ready_soon.stop()
        if self._player:
            self._player.close()

    def _get_ready(self) -> None:
        """Start the sound process if a sound is likely, so that the first one is not late."""
        if self.soundtrack.has_screen or self._live.campaign.find(Sound):
            self.player.prepare()

    def _play(self) -> None:
        voices = self.soundtrack.voices()
        if voices:
            self.note_wanted()
        if voices or self._player:
            self.player.play(voices)
        self.changed.emit()

    def _follow_campaign(self, notice: Notice) -> None:
        self.do(Soundtrack.follow, notice)

    def _go_on(self, voice_id: str) -> None:
        self.do(Soundtrack.voice_ends, voice_id)

    def _pass_over(self, voice: Voice, reason: str) -> None:
        names = [each.name for each in self._live.campaign.find(Sound, file=voice.file)]
        self._live.refused.emit(f"{names[0] if names else 'A sound'} cannot be played. {reason}")
        self.do(Soundtrack.voice_fails, voice)

    def note_wanted(self) -> None:
        """Note that the GM has had something played, and say now why it cannot be heard."""
        if self._untold and not self._is_wanted:
            self._live.said.emit(self._untold)
        self._is_wanted = True

    def _tell(self, news: str) -> None:
        """Pass on the player's news, or keep it until the GM plays something and would miss it."""
        if self._is_wanted:
            self._live.said.emit(news)
        self._untold = news
        if self.player.used_device is None:
            self.trouble = news
            self.changed.emit()

    def _follow_devices(self) -> None:
        from ui.audio.device_choice import NO_DEVICE

        self.trouble = "" if self.player.used_device else NO_DEVICE
        self.devices_changed.emit()
        self.changed.emit()
