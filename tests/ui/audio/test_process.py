"""The real sound process, and the line by which it reads stored files."""

import contextlib
import io
import multiprocessing
import threading
from queue import SimpleQueue
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QTimer

from tests.platforms import not_on_windows
from tests.ui.ear import SPEAKERS
from ui.audio import messages
from ui.audio import player as player_module
from ui.audio.device_choice import NO_DEVICE
from ui.audio.file_service import FileClient, FileServer
from ui.audio.process import SoundProcess
from vtt.drawables.sounds import Voice


def sound_processes():
    return [each for each in multiprocessing.active_children() if each.name == "sound"]


def test_a_process_that_dies_is_replaced_and_closing_leaves_nothing(player, monkeypatch, qtbot):
    monkeypatch.setattr(player_module, "SoundProcess", SoundProcess)
    threads = set(threading.enumerate())
    with qtbot.waitSignal(player.devices_changed, timeout=60_000):
        player.prepare()
    [first] = sound_processes()
    first.kill()

    def is_replaced():
        player.prepare()
        return sound_processes() not in ([], [first])

    qtbot.waitUntil(is_replaced, timeout=60_000)
    player.close()
    assert sound_processes() == []
    assert set(threading.enumerate()) <= threads


def test_a_process_that_ends_as_it_starts_is_noticed_and_holds_nothing_up():
    reports = SimpleQueue()
    process = SoundProcess(None, reports.put)
    process.send(messages.PlayOnce(Voice("", "", "effect"), np.zeros((48_000, 2))))  # fills a pipe
    sound_processes()[0].kill()
    assert reports.get(timeout=60) == messages.Stopped()
    process.close()
    assert sound_processes() == []


def test_a_sound_server_that_restarts_is_found_again(player, monkeypatch, qtbot):
    found = [(SPEAKERS,), (), (), (), (SPEAKERS,)]  # by each process in turn
    reporters, news = [], []

    def start(open_file, report):
        devices = found.pop(0)
        report(messages.Devices(devices, devices[0] if devices else None))
        if not devices:
            report(messages.News(NO_DEVICE))
        reporters.append(report)
        return SimpleNamespace(send=lambda order: None, close=lambda: None)

    monkeypatch.setattr(player_module, "SoundProcess", start)
    monkeypatch.setattr(player_module, "_FIRST_LOOK", 5)
    player.news.connect(news.append)
    player.play([Voice("low", "low", "music")])
    reporters[0](messages.Stopped())
    qtbot.waitUntil(lambda: len(news) == 2)
    assert news == [NO_DEVICE, "Sound plays on Speakers."]
    assert found == []
    assert not player.findChild(QTimer).isActive()


@pytest.mark.parametrize(("lifetime", "gives_up"), [(1, True), (600, False)])
def test_sound_is_given_up_only_if_it_stops_in_quick_succession(
    player, ear, qapp, monkeypatch, lifetime, gives_up
):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(player_module, "time", clock)
    player.play([Voice("low", "low", "music")])
    for _ in range(4):
        clock.now += lifetime
        ear._report(messages.Stopped())
        qapp.processEvents()
    assert ear.listen(0.1).any() != gives_up
    assert player.used_device == (None if gives_up else SPEAKERS)


@not_on_windows("Windows lets nobody remove the folder that a program works in")
def test_a_process_that_cannot_start_is_told_of(player, qapp, monkeypatch, tmp_path):
    monkeypatch.setattr(player_module, "SoundProcess", SoundProcess)
    news = []
    player.news.connect(news.append)
    (tmp_path / "stick").mkdir()
    with contextlib.chdir(tmp_path / "stick"):
        (tmp_path / "stick").rmdir()
        player.prepare()
    qapp.processEvents()
    assert news[0].startswith("Sound cannot start")


def test_a_served_file_reads_as_the_stored_one(campaign):
    random = Random(1)
    data = random.randbytes(1_500_000)
    key = campaign.files.add(data)
    ours, theirs = multiprocessing.Pipe()
    server = threading.Thread(target=FileServer(campaign.files.reader).serve, args=(theirs,))
    server.start()
    with ours:
        client = FileClient(ours)
        with pytest.raises(OSError, match=r"damaged|lost|missing"):
            client.open("0" * 64)
        file = io.BufferedReader(client.open(key))
        assert file.seek(0, io.SEEK_END) == len(data)
        for _ in range(20):
            start, size = random.randrange(len(data)), random.randrange(400_000)
            file.seek(start)
            assert file.read(size) == data[start : start + size]
    server.join()
