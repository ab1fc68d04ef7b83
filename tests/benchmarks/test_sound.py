"""Sound: its cost, its memory over ten minutes, and whether a busy window can make it stutter.

The real sound process plays into a PulseAudio server of the benchmark's own, which is recorded.
"""

import ctypes
import io
import multiprocessing
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import pytest

from tests.ui.audio.conftest import files  # noqa: F401
from tests.ui.audio.test_loops import TONES
from tests.ui.conftest import ear  # noqa: F401
from tests.ui.ear import tone, wav
from ui.audio import looper
from ui.audio import player as player_module
from ui.audio.player import SoundPlayer
from ui.audio.process import SoundProcess
from ui.audio.samples import FRAME_BYTES, RATE
from vtt.drawables.sounds import Voice

pytestmark = pytest.mark.skipif(not Path("/proc/self").exists(), reason="it reads /proc")


def megabytes(pid="self"):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / 100


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as program:
        try:
            yield
        finally:
            program.terminate()


@pytest.fixture
def recording(tmp_path, monkeypatch, qtbot):
    """The file into which all that is played is recorded."""
    if not shutil.which("pulseaudio"):
        pytest.skip("PulseAudio is not installed")
    socket = tmp_path / "socket"
    for name in ("HOME", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
    monkeypatch.setattr(player_module, "SoundProcess", SoundProcess)
    server = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
    server += ["-L", f"module-null-sink sink_name=table rate={RATE} format=float32le"]
    server += ["-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"]
    recorder = ["parec", "-d", "table.monitor", "--format=float32le", f"--rate={RATE}"]
    path = tmp_path / "recording"
    with running(server, stderr=subprocess.DEVNULL), path.open("wb") as file:
        qtbot.waitUntil(
            lambda: not subprocess.run(["pactl", "info"], capture_output=True).returncode
        )
        with running([*recorder, "--latency-msec=20"], stdout=file):
            qtbot.waitUntil(lambda: path.stat().st_size > 0)
            yield path


def recorded(path, work):
    """The left channel of what was played while some work was done."""
    start = path.stat().st_size // FRAME_BYTES
    work()
    return np.fromfile(path, np.float32, offset=start * FRAME_BYTES)[::2]


def breaks(sound):
    """In how many tenths of a second a tone of 440 Hz is broken."""
    surprise = sound[2:] - 2 * np.cos(2 * np.pi * 440 / RATE) * sound[1:-1] + sound[:-2]
    return len(np.unique(np.flatnonzero(np.abs(surprise) > 0.004) // (RATE // 10)))


def test_eight_voices_under_a_busy_window(recording, campaign, qtbot, capsys):
    voices = []
    for number in range(8):  # all but the first are too faint to hide a break in it
        sound = tone(440 + number, 12, rate=44100)[:, None] * [1, 1]
        key = campaign.files.add(wav(sound, 44100))
        voices.append(Voice(key, key, "music", 0.001 if number else 1, number % 2 / 2, fade=0))
    player = SoundPlayer(campaign.files.reader)

    player.news.connect(print)

    def delay(work, wait=2000):
        """The milliseconds from some work to the first sound, and to the last."""
        sound = recorded(recording, lambda: (work(), qtbot.wait(wait)))
        loud = np.flatnonzero(np.abs(sound) > 0.01)
        return loud[0] / RATE * 1000, loud[-1] / RATE * 1000

    def keep_busy():
        for _ in range(20):
            until = time.monotonic() + 0.5
            while time.monotonic() < until:
                pass
            ctypes.PyDLL(None).usleep(500_000)  # like a long call of Qt, it lets no thread in
            qtbot.wait(50)

    first, _ = delay(lambda: player.play(voices), wait=8000)
    [process] = multiprocessing.active_children()
    before = processor_seconds(process.pid), time.process_time()
    quiet = recorded(recording, lambda: qtbot.wait(24_000))
    cost = (processor_seconds(process.pid) - before[0]) / 24
    window_cost = (time.process_time() - before[1]) / 24
    busy = recorded(recording, keep_busy)
    memory = megabytes(process.pid)
    _, mute = delay(lambda: player.set_muted(True))
    player.play([])
    player.set_muted(False)
    shots = [delay(lambda: player.play_samples(tone(440, 0.5).copy))[0] for _ in range(3)]
    player.close()
    with capsys.disabled():
        print(f"\n8 voices: {cost:.1%} of a core, {memory:.0f} MB; the window {window_cost:.1%}")
        print(f"breaks: {breaks(quiet)} in 24 s; {breaks(busy)} in {len(busy) / RATE:.0f} s busy")
        print(f"first sound {first:.0f} ms, one-shot {median(shots):.0f} ms, mute {mute:.0f} ms")
    assert np.abs(busy).max() > 0.4
    assert breaks(busy) == 0


def test_memory_over_ten_minutes(qapp, ear, files, monkeypatch, capsys):  # noqa: F811
    """Each loop is decoded anew each time round, as a long one is: 7,200 times in all."""
    monkeypatch.setattr(looper, "LONGEST_KEPT", 0.3)
    player = SoundPlayer(lambda key: io.BytesIO(files[key]))
    player.play(Voice(key, key, "ambience", 0.2) for key in TONES[:6])
    sizes = []
    for _ in range(10):
        loudest = [np.abs(ear.listen(1)).max() for _ in range(60)]
        sizes.append(megabytes())
    player.close()
    with capsys.disabled():
        print("\nMB after each minute:", *(f"{size:.1f}" for size in sizes))
    assert min(loudest) > 0.01
    assert sizes[-1] - sizes[1] < 5
