"""The sound player: all that the rest of the program knows of making sound."""

import time
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ui.audio import messages
from ui.audio.file_service import OpenFile
from ui.audio.messages import Device, Progress
from ui.audio.process import SoundProcess
from ui.audio.samples import RATE
from ui.audio.settings import SoundSettings
from vtt.disk.os_errors import reason_of
from vtt.drawables.sounds import VOICE_KINDS, Voice, VoiceKind

_MOST_RESTARTS = 3  # in a row
_STEADY_AFTER = 60  # seconds; the end of a process that ran so long begins a new row
# Milliseconds between looks for a sound server that has gone, which double each time.
_FIRST_LOOK = 2000
_LONGEST_LOOK = 30_000


class SoundPlayer(QObject):
    """Makes what sounds follow a set of voices, and plays one-shots over them.

    The work is done by a process that starts at the first sound, so no method waits. While
    nothing can be heard, being muted or with no device, voices keep their place and one-shots
    are dropped.
    """

    ending = Signal(str)  # a voice's id, as long before its end as its fade: time for the next
    failed = Signal(object, str)  # a Voice whose file cannot be played, and a sentence on why
    news = Signal(str)  # for the GM: there is no device, or one has gone or is back
    moved = Signal()  # `progress` has changed, which it does four times a second
    devices_changed = Signal()
    _reported = Signal(object)

    def __init__(self, open_file: OpenFile, parent: QObject | None = None) -> None:
        """`open_file` is such as `campaign.files.reader`. It is called on another thread."""
        super().__init__(parent)
        self.voices: tuple[Voice, ...] = ()
        self.muted = False
        self.devices: tuple[Device, ...] = ()  # empty until a sound or `prepare`
        self.used_device: Device | None = None
        self._open_file = open_file
        self._settings = SoundSettings()
        self._levels = {kind: self._settings.level(kind) for kind in VOICE_KINDS}
        self._progress: dict[str, Progress] = {}
        self._process: SoundProcess | None = None
        self._restarts = 0
        self._started_at = 0.0
        self._latest_news = ""
        self._is_closed = False
        self._has_lost_server = False
        self._look_again = QTimer(self, singleShot=True)
        self._look_again.timeout.connect(self._look_for_server)
        self._reported.connect(self._take_report, Qt.ConnectionType.QueuedConnection)

    def play(self, voices: Iterable[Voice]) -> None:
        """Have just these voices sound, fading those that come, go or change.

        One that has played to its end stays silent until it has left the set.
        """
        voices = tuple(voices)
        if voices == self.voices:
            return
        self.voices = voices
        if self._process:
            self._send(messages.Play(voices))
        else:
            self._start_if_wanted()

    def play_once(self, voice: Voice) -> None:
        """Play a stored file once, from now and with no fade, over any that are still playing."""
        self._play_once(messages.PlayOnce(voice))

    def play_samples(
        self,
        make: Callable[[], NDArray[np.floating]],
        rate: int = RATE,
        volume: float = 1.0,
        muffling: float = 0.0,
    ) -> None:
        """Play a short effect once. Its samples go from -1 to 1, in one column or two.

        `make` is called in the sound process, so it must be a function that can be pickled.
        """
        voice = Voice("", "", "effect", volume, muffling, loops=False)
        self._play_once(messages.MakeAndPlay(voice, make, rate))

    def stop_once(self, voice_id: str | None = None) -> None:
        """Stop the one-shots that have this id, or all of them."""
        self._send(messages.StopOnce(voice_id))

    def progress(self, voice_id: str) -> Progress | None:
        """Return how far through its file a voice of the set is, once it has begun."""
        return self._progress.get(voice_id)

    def level(self, kind: VoiceKind) -> float:
        """Return where the slider of a kind stands, from 0 to 1. Half sounds half as loud."""
        return self._levels[kind]

    def set_level(self, kind: VoiceKind, level: float) -> None:
        """Move the slider of a kind, which this computer remembers."""
        self._levels[kind] = min(max(level, 0.0), 1.0)
        self._settings.keep_level(kind, self._levels[kind])
        self._send_levels()
        self._start_if_wanted()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        self._send_levels()
        self._start_if_wanted()

    @property
    def chosen_device(self) -> Device | None:
        """The device that the GM has chosen, even if it is unplugged. None is the system's."""
        return self._settings.device

    def choose_device(self, device: Device | None) -> None:
        """Play through a device whenever it is there, which this computer remembers."""
        self._settings.keep_device(device)
        self._send(messages.UseDevice(device))

    def prepare(self) -> None:
        """Start the sound process, so that `devices` is filled and the first sound is prompt."""
        if self._process or self._is_closed:
            return
        self._started_at = time.monotonic()
        try:
            self._process = SoundProcess(self._open_file, self._reported.emit)
        except OSError as error:  # as when the folder that the program was started in has gone
            self._reported.emit(messages.Stopped(f"Sound cannot start: {reason_of(error)}."))
            return
        self.destroyed.connect(self._process.close)
        self._send(messages.UseDevice(self.chosen_device))
        self._send_levels()
        self._send(messages.Play(self.voices))

    def start_afresh(self) -> None:
        """Replace the process with one that has read no file yet. Each voice starts again."""
        self._end_process()
        self.prepare()

    def close(self) -> None:
        """Stop all sound for good. No stored file is read once this has returned."""
        self._is_closed = True
        self._look_again.stop()
        self._settings.save()
        self._end_process()

    def _can_be_heard(self, voice: Voice) -> bool:
        return not self.muted and voice.volume > 0 and self._levels[voice.kind] > 0

    def _start_if_wanted(self) -> None:
        if any(map(self._can_be_heard, self.voices)):
            self.prepare()

    def _play_once(self, order: messages.PlayOnce | messages.MakeAndPlay) -> None:
        if self._can_be_heard(order.voice):
            self.prepare()
            self._send(order)

    def _send_levels(self) -> None:
        self._send(messages.SetLevels(dict(self._levels), self.muted))

    def _send(self, order: messages.Order) -> None:
        if self._process:
            self._process.send(order)

    def _end_process(self) -> None:
        if self._process:
            self.destroyed.disconnect(self._process.close)
            self._process.close()
            self._process = None

    def _take_report(self, report: messages.Report) -> None:
        if self._is_closed:
            return
        match report:
            case messages.Ending(voice_id):
                self.ending.emit(voice_id)
            case messages.Failed(voice, reason):
                self.failed.emit(voice, reason)
            case messages.Positions(progress):
                self._progress = progress
                self.moved.emit()
            case messages.Devices(present, used):
                self.devices = present
                self.used_device = used
                self.devices_changed.emit()
                if self._has_lost_server:
                    self._follow_search()
            case messages.News(text) if text != self._latest_news or not self._has_lost_server:
                self._latest_news = text
                self.news.emit(text)
            case messages.Stopped(reason):
                self._restart(reason)

    def _restart(self, reason: str) -> None:
        """Replace a process that has ended, unless that is hopeless."""
        self._end_process()
        was_steady = time.monotonic() - self._started_at > _STEADY_AFTER
        self._restarts = 1 if was_steady else self._restarts + 1
        if reason or self._restarts > _MOST_RESTARTS:
            self._is_closed = True
            self.used_device = None
            self.news.emit(reason or "Sound keeps stopping. Open the campaign again to try anew.")
        else:
            self._has_lost_server |= bool(self.devices)  # until the new process finds a device
            self._latest_news = ""
            self._look_again.setInterval(_FIRST_LOOK)
            self._start_if_wanted()

    def _follow_search(self) -> None:
        """End the search for the system's sound server if there is a device, or else go on."""
        if self.used_device:
            self._has_lost_server = False
            self._look_again.stop()
            if self._latest_news:
                self.news.emit(f"Sound plays on {self.used_device.name}.")
        elif not self._look_again.isActive():
            self._look_again.start()

    def _look_for_server(self) -> None:
        """Try with a new process: Qt ends one whose server stops, and connects only once."""
        self._look_again.setInterval(min(2 * self._look_again.interval(), _LONGEST_LOOK))
        self.start_afresh()
