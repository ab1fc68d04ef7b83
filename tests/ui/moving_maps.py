"""Moving maps whose frames a test gives by hand, so that nothing races the clock."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtGui import QImage

from tests.helpers import picture
from ui.media.decoder import Decoder
from ui.media.frames import Frame, RawFrame
from vtt.records.scenes import Scene

STILL = (0, 0, 200)


class SteppedDecoder(Decoder):
    state = "paused"
    speed = 1

    def play(self):
        self.state = "playing"

    def pause(self):
        self.state = "paused"

    def set_speed(self, speed):
        self.speed = speed

    def close(self):
        self.state = "closed"


def image_of(rgb):
    rgb = np.ascontiguousarray(rgb, np.uint8)
    rows, columns, _ = rgb.shape
    return QImage(rgb.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888).copy()


def filled(color, width=600, height=400):
    return np.full((height, width, 3), color, np.uint8)


class Reel:
    """Stands in for a window's decoders."""

    def __init__(self, gm):
        self.gm = gm
        self.videos = gm.canvas.backdrop.art.videos
        self.videos.open_decoder = self._open
        self.opened = []

    def _open(self, key):
        self.opened.append(SteppedDecoder())
        return self.opened[-1]

    @property
    def states(self):
        self.gm.settle()
        return [each.state for each in self.opened]

    def put_on(self, scene_id, name=b"video"):
        """Give a blank scene a blue still and a video."""
        campaign = self.gm.campaign
        still, video = map(campaign.files.add, (picture(600, 400, STILL), name))
        with campaign.step("Move") as edit:
            edit.put(replace(campaign.get(Scene, scene_id), picture=still, video=video))
        self.gm.settle()

    def give(self, rgb):
        """Have the latest decoder give a frame, and wait until it has been drawn."""
        self.gm.settle()
        image = image_of(rgb)
        self.opened[-1].decoded.emit(RawFrame(3600, lambda: image))  # no machine is late for it
        self.gm.qtbot.waitUntil(lambda: not any(p.busy for p in self.videos.playbacks.values()))

    def show_at_once(self, rgb):
        """Put a frame before the windows with no turn of the event loop."""
        (playback,) = self.videos.playbacks.values()
        playback.frame = Frame(image_of(rgb))
        playback.advanced.emit()
