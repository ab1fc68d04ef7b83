"""Carries the mix to a sound device, which is held only while there is something to hear."""

from collections.abc import Callable

from PySide6.QtCore import QIODevice, QObject, Qt, QTimer, Slot
from PySide6.QtMultimedia import QAudioDevice, QAudioSink, QMediaDevices

from ui.audio import messages
from ui.audio.decoders import Decoders
from ui.audio.device_choice import DeviceChoice
from ui.audio.messages import Device
from ui.audio.mixer import Mixer
from ui.audio.samples import BLOCK, FRAME_BYTES, RATE
from ui.audio.stream import stereo_floats

_TICK = 10  # milliseconds
_RETRY = 2000  # milliseconds, before devices are tried again if all have refused
_MOST_IDLE_TICKS = 300  # a device that takes nothing for so long has gone
_FILL_UP_AFTER = 10  # idle ticks: with Qt 6.8, PulseAudio starts only once its buffer is full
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
        self._outputs: dict[Device, QAudioDevice] = {}
        self._sink: QAudioSink | None = None
        self._line: QIODevice | None = None
        self._refusing = set[Device]()  # those that could not be opened
        self._queued = _LEAST_QUEUED
        self._blocks = 0  # since the device was opened
        self._silent_blocks = 0
        self._idle_ticks = 0
        self._timer = QTimer(self, interval=_TICK, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._retry = QTimer(self, interval=_RETRY, singleShot=True)
        self._retry.timeout.connect(self._try_all_devices)
        self._devices = QMediaDevices(self)
        self._devices.audioOutputsChanged.connect(self._notice_devices)

    @Slot(object)
    def obey(self, order: messages.OutputOrder) -> None:
        if isinstance(order, messages.UseDevice):
            self._choice.choose(order.device)
            self._try_all_devices()
        else:
            self._mixer.obey(order)
            self._wake()

    def _notice_devices(self) -> None:
        """Follow a change in the system's devices.

        With PulseAudio, Qt tells of a device that comes but not of one that goes. So a change
        that leaves the list as it was is a device that is back, and sound has to be led to it.
        """
        if _outputs().keys() == self._outputs.keys():
            self._release()
        self._try_all_devices()

    def _try_all_devices(self) -> None:
        self._outputs = _outputs()
        self._refusing.clear()
        self._pick_device()
        self._wake()

    def _pick_device(self) -> None:
        usable = [each for each in self._outputs if each not in self._refusing]
        by_default = sorted(usable, key=lambda each: not self._outputs[each].isDefault())
        before = self._choice.used
        self._choice.update(usable, next(iter(by_default), None))
        self._report(messages.Devices(tuple(self._outputs), self._choice.used))
        if self._choice.used != before:
            self._release()

    def _wake(self) -> None:
        """Open a device if there is something to hear, and else let the mixer rest."""
        self._retry.stop()
        if self._mixer.has_sound:
            while self._choice.used and not self._sink and not self._open(self._choice.used):
                self._refusing.add(self._choice.used)
                self._pick_device()
            if news := self._choice.take_news():
                self._report(messages.News(news))
        if self._sink:
            self._mixer.start_voices()
            self._fill()
            return
        self._mixer.rest()
        self._decoders.tend()
        if self._refusing and self._mixer.has_sound:
            self._retry.start()
        elif self._refusing:  # the next sound tries them again
            self._refusing.clear()
            self._pick_device()

    def _open(self, device: Device) -> bool:
        """Open a device, and return whether that could be done."""
        self._sink = QAudioSink(self._outputs[device], stereo_floats(RATE))
        self._sink.setBufferSize(_MOST_QUEUED * BLOCK * FRAME_BYTES)
        if hasattr(self._sink, "setNativePeriodFrameCount"):  # older systems get an older Qt
            self._sink.setNativePeriodFrameCount(_DEVICE_FRAMES)
        self._line = self._sink.start()
        self._blocks = 0
        self._silent_blocks = 0
        self._idle_ticks = 0
        # By name: the error's class is QAudio's in Qt 6.8, and QtAudio's later.
        if not self._line or self._sink.error().name != "NoError":
            self._release()
            return False
        self._timer.start()
        return True

    def _tick(self) -> None:
        """Feed the device, and let it go if all is silent or if it has stopped playing."""
        self._idle_ticks += 1
        self._fill()
        if self._silent_blocks > _LINGER or self._idle_ticks > _MOST_IDLE_TICKS:
            self._release()
            self._wake()

    def _fill(self) -> None:
        """Mix as many blocks as the device has played."""
        if not self._sink or not self._line:
            return
        room = self._sink.bytesFree() // (BLOCK * FRAME_BYTES)
        waiting = self._sink.bufferSize() - self._sink.bytesFree()
        if not waiting and self._blocks > _LINGER:
            self._queued = min(self._queued + 2, _MOST_QUEUED)
        wanted = _MOST_QUEUED if self._idle_ticks > _FILL_UP_AFTER else self._queued
        for _ in range(min(room, wanted - round(waiting / (BLOCK * FRAME_BYTES)))):
            self._line.write(self._mixer.next_block().tobytes())
            self._silent_blocks = 0 if self._mixer.has_sound else self._silent_blocks + 1
            self._idle_ticks = 0
            self._blocks += 1
            if self._blocks % _TEND_EVERY == 0:
                self._decoders.tend()
            if self._blocks % _SHORTEN_EVERY == 0:
                self._queued = max(self._queued - 1, _LEAST_QUEUED)

    def _release(self) -> None:
        self._timer.stop()
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
        self._sink = None
        self._line = None


def _outputs() -> dict[Device, QAudioDevice]:
    """Return the system's devices."""
    outputs = {
        Device(bytes(each.id().data()).decode(errors="replace"), each.description()): each
        for each in QMediaDevices.audioOutputs()
    }
    return {device: each for device, each in outputs.items() if device.id != _PLACEHOLDER}
