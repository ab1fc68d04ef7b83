"""Devices that come and go, with a stand-in for the system's."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QByteArray, QObject, QTimer, Signal

from tests.ui.ear import tone
from ui.audio import messages, output
from ui.audio.device_choice import NO_DEVICE
from ui.audio.feed import Feed
from ui.audio.messages import Device
from ui.audio.samples import BLOCK, FRAME_BYTES, stereo
from vtt.drawables.sounds import Voice

MUSIC = messages.Play((Voice("music", "file", "music", fade=0.1),))
GONE = "TV is unplugged or busy. Sound plays on Laptop until it is back."


class Sink:
    """Takes bytes as a device does. It plays them only when a test says so."""

    def __init__(self, device, refusing):
        self.name = device.description()
        self.refuses = self.name in refusing
        self.is_open = False
        self.queued = self.size = 0
        self.setNativePeriodFrameCount = self.deleteLater = lambda *_: None
        self.bufferSize = lambda: self.size
        self.bytesFree = lambda: self.size - self.queued
        self.error = lambda: SimpleNamespace(name="NoError")

    def setBufferSize(self, size):
        self.size = size

    def start(self):
        self.is_open = not self.refuses
        return self if self.is_open else None

    def write(self, data):
        self.queued += len(data)

    def reset(self):
        self.is_open = False


class Computer(QObject):
    """An `Output`, the devices around it, and all that it has reported."""

    audioOutputsChanged = Signal()

    def __init__(self, monkeypatch):
        super().__init__()
        self.outputs, self.sinks, self.reports, self.feeds = [], [], [], []
        self.refusing = set()  # the names of devices that are listed but cannot be opened
        monkeypatch.setattr(output, "QMediaDevices", self)
        monkeypatch.setattr(output, "QAudioSink", self._make_sink)
        self.output = output.Output(self, self.reports.append)
        self.output.obey(messages.UseDevice(None))

    def __call__(self, parent):
        return self

    def audioOutputs(self):
        return self.outputs

    def open_feed(self, voice):
        self.feeds.append(Feed.of(stereo(tone(200, 10), 48_000)))
        return self.feeds[-1]

    def tend(self):
        pass

    def _make_sink(self, device, form):
        self.sinks.append(Sink(device, self.refusing))
        return self.sinks[-1]

    def plug(self, **names):
        """Have just these devices, by id. The first is the system's own."""
        self.outputs = [
            SimpleNamespace(
                id=lambda key=key: QByteArray(key.encode()),
                description=lambda name=name: name,
                isDefault=lambda place=place: place == 0,
            )
            for place, (key, name) in enumerate(names.items())
        ]
        self.audioOutputsChanged.emit()

    def play_blocks(self, count, at_a_time=1):
        for _ in range(count):
            for sink in self.sinks:
                sink.queued = max(sink.queued - at_a_time * BLOCK * FRAME_BYTES, 0)
            for timer in self.running_timers:
                timer.timeout.emit()

    @property
    def running_timers(self):
        return [each for each in self.output.findChildren(QTimer) if each.isActive()]

    @property
    def playing_on(self):
        return [sink.name for sink in self.sinks if sink.is_open]

    def take_news(self):
        news = [each.text for each in self.reports if isinstance(each, messages.News)]
        self.reports.clear()
        return news


@pytest.fixture
def computer(qapp, monkeypatch):
    computer = Computer(monkeypatch)
    yield computer
    for timer in computer.running_timers:
        timer.stop()


def test_no_device_is_said_once_and_sound_starts_when_one_comes(computer):
    computer.plug(auto_null="Dummy Output")
    assert computer.take_news() == []
    computer.output.obey(MUSIC)
    computer.output.obey(messages.PlayOnce(Voice("roar", "roar", "effect")))
    assert computer.feeds[-1].is_closed  # it would be stale by the time that it was heard
    assert computer.take_news() == [NO_DEVICE]
    assert computer.running_timers == []
    computer.plug(usb="Speakers")
    assert computer.playing_on == ["Speakers"]
    assert computer.take_news() == ["Sound plays on Speakers."]


def test_sound_leaves_an_unplugged_television_and_goes_back_to_it(computer):
    computer.plug(inner="Laptop", hdmi="TV")
    computer.output.obey(MUSIC)
    computer.output.obey(messages.UseDevice(Device("hdmi", "TV")))
    assert (computer.playing_on, computer.take_news()) == (["TV"], [])
    computer.plug(inner="Laptop")
    assert computer.playing_on == ["Laptop"]
    assert computer.take_news() == [GONE]
    computer.plug(inner="Laptop", usb="Headset")
    assert computer.take_news() == []
    computer.plug(inner="Laptop", other_port="TV")
    assert (computer.playing_on, computer.take_news()) == (["TV"], ["Sound plays on TV."])
    computer.plug()
    assert computer.playing_on == computer.running_timers == []
    assert computer.take_news() == ["TV is unplugged or busy, so there is no sound."]
    assert len(computer.feeds) == 1  # the music never started again


@pytest.mark.parametrize(
    "hush", [messages.Play(()), messages.SetLevels({"music": 1, "effect": 1}, muted=True)]
)
def test_the_device_is_let_go_and_no_timer_runs_in_silence(computer, hush):
    computer.plug(inner="Laptop")
    assert computer.sinks == []
    computer.output.obey(MUSIC)
    computer.play_blocks(200)
    assert computer.playing_on == ["Laptop"]
    computer.output.obey(hush)
    computer.play_blocks(160)
    assert computer.playing_on == computer.running_timers == []


def test_a_device_that_refuses_is_said_once_and_tried_again(computer):
    computer.refusing = {"Laptop"}
    computer.plug(inner="Laptop")
    computer.output.obey(MUSIC)
    computer.play_blocks(3)
    assert computer.take_news() == [NO_DEVICE]
    computer.refusing = set()
    computer.play_blocks(1)
    assert computer.playing_on == ["Laptop"]


def test_a_television_that_goes_with_no_word_from_the_system_is_noticed(computer):
    computer.plug(inner="Laptop", hdmi="TV")
    computer.output.obey(messages.UseDevice(Device("hdmi", "TV")))
    computer.output.obey(MUSIC)
    computer.refusing = {"TV"}
    computer.play_blocks(320, at_a_time=0)
    assert (computer.playing_on, computer.take_news()) == (["Laptop"], [GONE])
    computer.refusing = set()
    computer.plug(inner="Laptop", hdmi="TV")
    assert (computer.playing_on, computer.take_news()) == (["TV"], ["Sound plays on TV."])


def test_more_is_queued_once_the_device_has_run_dry(computer):
    computer.plug(inner="Laptop")
    computer.output.obey(MUSIC)
    computer.play_blocks(200)
    before = computer.sinks[0].queued
    computer.play_blocks(1, at_a_time=10)
    assert computer.sinks[0].queued > before


def test_a_device_that_starts_only_when_full_is_filled_once(computer):
    computer.plug(inner="Laptop")
    computer.output.obey(MUSIC)
    [sink] = computer.sinks
    usual = sink.queued
    computer.play_blocks(15, at_a_time=0)
    assert usual < sink.queued == sink.size
    computer.play_blocks(20)
    assert sink.queued == usual
