"""Carries the mix to a sound device, which is held only while there is something to hear."""

from collections.abc import Callable

from PySide6.QtCore import QIODevice, QObject, Qt, QTimer, Slot
from PySide6.QtMultimedia import QAudioDevice, QAudioSink, QMediaDevices, QtAudio

from ui.audio import messages
from ui.audio.decoders import Decoders
from ui.audio.device_choice import DeviceChoice
from ui.audio.messages import Device
from ui.audio.mixer import Mixer
from ui.audio.samples import BLOCK, FRAME_BYTES, RATE
from ui.audio.stream import stereo_floats

_TICK = 10  # milliseconds
_RETRY = 2000  # milliseconds, before a device that refused is tried again
_DEVICE_FRAMES = 2048  # that the system itself holds; with fewer, a busy computer crackles
# All in blocks.
_LEAST_QUEUED = 4  # ahead of the device: the delay of a one-shot, or of muting
_MOST_QUEUED = 12  # to which that grows on a computer that cannot keep up
_SHORTEN_EVERY = 3000  # a minute, after which a queue that has grown loses a block
_LINGER = 150  # of silence before the device is let go, since a TV is slow to wake
_TEND_EVERY = 25
_PLACEHOLDER = "auto_null"  # what PulseAudio and PipeWire offer when there is no device


class Output(QObject):
    """Obeys the window's orders, and keeps the device fed from the mixer."""

    def __init__(self, decoders: Decoders, report: Callable[[messages.Report], object]) -> None:
        super().__init__()
        self._decoders = decoders
        self._report = report
        self._mixer = Mixer(decoders.open_feed, report)
        self._choice = DeviceChoice()
        self._present: dict[Device, QAudioDevice] = {}
        self._sink: QAudioSink | None = None
        self._line: QIODevice | None = None
        self._refusing: Device | None = None
        self._queued = _LEAST_QUEUED
        self._blocks = 0  # since the device was opened
        self._silent_blocks = 0
        self._timer = QTimer(self, interval=_TICK, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._fill)
        self._retry = QTimer(self, interval=_RETRY, singleShot=True)
        self._retry.timeout.connect(self._wake)
        self._devices = QMediaDevices(self)
        self._devices.audioOutputsChanged.connect(self._look_at_devices)

    @Slot(object)
    def obey(self, order: messages.Order) -> None:
        if isinstance(order, messages.UseDevice):
            self._choice.choose(order.device)
            self._look_at_devices()
        else:
            self._mixer.obey(order)
            self._wake()

    def _look_at_devices(self) -> None:
        outputs = {_device_of(each): each for each in QMediaDevices.audioOutputs()}
        self._present = {each: outputs[each] for each in outputs if each.id != _PLACEHOLDER}
        by_default = sorted(self._present, key=lambda each: not outputs[each].isDefault())
        before = self._choice.used
        self._choice.update(list(self._present), next(iter(by_default), None))
        self._report(messages.Devices(tuple(self._present), self._choice.used))
        if self._choice.used != before:
            self._release()
        self._wake()

    def _wake(self) -> None:
        """Open the device if there is something to hear, and else let the mixer rest."""
        if self._mixer.has_sound:
            if news := self._choice.take_news():
                self._report(messages.News(news))
            if self._choice.used and not self._sink:
                self._open(self._choice.used)
        if self._sink:
            self._mixer.start_voices()
            self._fill()
        else:
            self._rest()

    def _open(self, device: Device) -> None:
        self._sink = QAudioSink(self._present[device], stereo_floats(RATE))
        self._sink.setBufferSize(_MOST_QUEUED * BLOCK * FRAME_BYTES)
        self._sink.setNativePeriodFrameCount(_DEVICE_FRAMES)
        self._line = self._sink.start()
        self._blocks = 0
        self._silent_blocks = 0
        if self._line and self._sink.error() == QtAudio.Error.NoError:
            self._refusing = None
            self._timer.start()
            return
        if device != self._refusing:
            text = f"{device.name} cannot be opened for sound. Another program may be using it."
            self._report(messages.News(text))
        self._refusing = device
        self._release()
        self._retry.start()

    def _fill(self) -> None:
        """Mix as many blocks as the device has played."""
        if not self._sink or not self._line:
            return
        if self._sink.state() == QtAudio.State.StoppedState:  # it was taken away as it played
            self._release()
            self._retry.start()
            return
        room = self._sink.bytesFree() // (BLOCK * FRAME_BYTES)
        waiting = self._sink.bufferSize() - self._sink.bytesFree()
        if not waiting and self._blocks > _LINGER:
            self._queued = min(self._queued + 2, _MOST_QUEUED)
        for _ in range(min(room, self._queued - round(waiting / (BLOCK * FRAME_BYTES)))):
            self._line.write(self._mixer.next_block().tobytes())
            self._silent_blocks = 0 if self._mixer.has_sound else self._silent_blocks + 1
            self._blocks += 1
            if self._blocks % _TEND_EVERY == 0:
                self._decoders.tend()
            if self._blocks % _SHORTEN_EVERY == 0:
                self._queued = max(self._queued - 1, _LEAST_QUEUED)
        if self._silent_blocks > _LINGER:
            self._release()
            self._rest()

    def _rest(self) -> None:
        self._mixer.rest()
        self._decoders.tend()

    def _release(self) -> None:
        self._timer.stop()
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
        self._sink = None
        self._line = None


def _device_of(output: QAudioDevice) -> Device:
    return Device(bytes(output.id().data()).decode(errors="replace"), output.description())
