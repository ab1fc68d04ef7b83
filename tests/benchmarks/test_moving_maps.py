"""A 1080p moving map as it really plays: a frame's cost, a drag over it, its seam and its memory.

MOVING_MAP names a video to use in place of the one that is made here. LOOP_SECONDS is how long the
memory is watched.
"""

import os
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt, QUrl
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from tests.benchmarks.pictures import painted_map
from tests.benchmarks.pillared_hall import MOUSE_PAUSE, drag, open_hall, run_for
from tests.benchmarks.test_frames import SCREEN
from tests.ui.conftest import shell, start, themed  # noqa: F401
from ui.media.library import multimedia
from ui.media.pace import GEARS
from ui.media.prober import MediaProber
from vtt.importers.moving_maps import read_map_picture
from vtt.media.pictures import unwatched

RATE = 30
FRAMES = 60


@pytest.fixture(scope="module")
def video(themed, tmp_path_factory):  # noqa: F811
    """Two seconds of a painted map that drifts, as MPEG-4, which Qt can write anywhere."""
    if given := os.environ.get("MOVING_MAP"):
        return Path(given)
    qt, path = multimedia(), tmp_path_factory.mktemp("video") / "drift.mp4"
    painted = QImage.fromData(painted_map(2048))
    session, source, recorder = (
        qt.QMediaCaptureSession(),
        qt.QVideoFrameInput(),
        qt.QMediaRecorder(),
    )
    session.setVideoFrameInput(source)
    session.setRecorder(recorder)
    kind = qt.QMediaFormat(qt.QMediaFormat.FileFormat.MPEG4)
    kind.setVideoCodec(qt.QMediaFormat.VideoCodec.MPEG4)
    recorder.setMediaFormat(kind)
    recorder.setVideoFrameRate(RATE)
    recorder.setOutputLocation(QUrl.fromLocalFile(path))
    recorder.record()
    for number in range(FRAMES):
        frame = qt.QVideoFrame(painted.copy(number, 0, 1920, 1080))
        frame.setStartTime(number * 10**6 // RATE)
        frame.setEndTime((number + 1) * 10**6 // RATE)
        while not source.sendVideoFrame(frame):
            assert recorder.error() == recorder.Error.NoError, recorder.errorString()
            run_for(0.01)
    recorder.stop()
    while recorder.recorderState() != recorder.RecorderState.StoppedState:
        run_for(0.01)
    return path


@pytest.fixture
def table(start, campaign_path, video):  # noqa: F811
    picture = read_map_picture(video, MediaProber(), unwatched)
    return open_hall(start, campaign_path, picture, "dusk")


def playback_of(gm):
    run_for(0.5)
    (playback,) = gm.canvas.backdrop.art.videos.playbacks.values()
    return playback


def hold_still(gm, holds):
    gm.window.projector.change(reduced_motion=holds)


def cost_of_frames(signal):
    """The processor time for each frame that is shown, in milliseconds, and frames a second."""
    shown = []
    connection = signal.connect(lambda *_: shown.append(1))
    begun = time.process_time()
    run_for(3)
    spent = time.process_time() - begun
    signal.disconnect(connection)
    return 1000 * spent / len(shown), len(shown) / 3


class BareVideo(QWidget):
    """The least that decodes a video and shows it."""

    def __init__(self, path):
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.image = QImage()
        self.place = QRect(QPoint(), SCREEN)
        self.sink = multimedia().QVideoSink(self)
        self.sink.videoFrameChanged.connect(self.take)
        self.player = multimedia().QMediaPlayer(self)
        self.player.setVideoSink(self.sink)
        self.player.setLoops(-1)
        self.player.setSource(QUrl.fromLocalFile(path))
        self.resize(SCREEN)

    def take(self, frame):
        self.image = frame.toImage()
        self.update()

    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.place, self.image)


def test_a_frame(table, video, capsys):
    """Alone, it is shown both pixel for pixel, and scaled as the players' camera scales it."""
    bare, unscaled, alone, whole = BareVideo(video), [], [], []
    full = bare.place
    bare.show()
    for _ in range(3):
        hold_still(table, True)
        bare.player.play()
        run_for(0.5)
        for costs, place in (
            (unscaled, full),
            (alone, table.players.picture.to_screen.mapRect(full)),
        ):
            bare.place = place
            costs.append(cost_of_frames(bare.sink.videoFrameChanged))
        bare.player.stop()
        hold_still(table, False)
        whole.append(cost_of_frames(playback_of(table).advanced))
    bare.close()
    (alone, _), (whole, rate) = np.median(alone, axis=0), np.median(whole, axis=0)
    with capsys.disabled():
        print(f"\nthe video alone and unscaled: {np.median(unscaled, axis=0)[0]:.1f} ms a frame")
        print(f"alone, at the map's size: {alone:.1f} ms; on the table: {whole:.1f} ms,")
        print(f"{whole / alone:.2f} times as much, at {rate:.0f} frames a second")
    assert whole <= 1.5 * alone


def test_a_drag(table, capsys):
    still, moving, shown = [], [], []
    for _ in range(3):
        hold_still(table, True)
        run_for(0.5)
        still += drag(table)
        hold_still(table, False)
        playback_of(table).advanced.connect(lambda: shown.append(1))
        moving += drag(table)
    rate = len(shown) / (sum(moving) / 1000 + len(moving) * MOUSE_PAUSE)
    still, moving = np.percentile(still, (50, 95)), np.percentile(moving, (50, 95))
    with capsys.disabled():
        print(f"\na drag frame, median and p95: {still.round(1)} ms over a still,")
        print(f"{moving.round(1)} ms over the video, which showed {rate:.0f} frames a second")
    assert (moving <= 1.5 * still).all()


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="It reads Linux's own count.")
def test_looping(table, capsys):
    seconds = float(os.environ.get("LOOP_SECONDS", "600"))
    playback, decoded, sizes = playback_of(table), [], []
    playback.findChild(multimedia().QVideoSink).videoFrameChanged.connect(
        lambda frame: decoded.append((time.monotonic(), frame.startTime()))
    )
    for _ in range(60):
        run_for(seconds / 60)
        sizes.append(resident_megabytes())
    gaps = [(1000 * (b[0] - a[0]), b[1] < a[1]) for a, b in pairwise(decoded)]
    seams, others = ([gap for gap, is_seam in gaps if is_seam == each] for each in (True, False))
    early, late = np.median(sizes[10:20]), np.median(sizes[-10:])
    with capsys.disabled():
        print(f"\n{seconds:.0f} s of looping: {early:.0f} MB early, {late:.0f} MB at the end")
        print(f"between frames: {np.median(others):.1f} ms; at {len(seams)} seams:", end=" ")
        print(f"{np.median(seams):.1f} ms, at most {max(seams):.1f} ms")
        print(f"gear {GEARS.index(playback.pace.gear) + 1} of {len(GEARS)}")
    assert late <= early + 20
    assert np.median(seams) <= 1.5 * np.median(others)
