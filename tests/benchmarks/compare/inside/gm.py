"""The GM of a benchmark, who has both windows at 1080p, and times some of what they do."""

import math
from functools import partial

from PySide6.QtWidgets import QApplication

from tests.benchmarks.compare.inside import screens
from tests.benchmarks.compare.inside.hands import PLAIN, Hands
from tests.benchmarks.compare.inside.parts import parts_of
from tests.benchmarks.compare.inside.stopwatch import Lap, Stopwatch

SCREEN = 1920, 1080
MIDDLE = 4150, 4150  # where Hero 0 starts
GMS = ("GM's",)
BOTH = "GM's", "players'"


def at(column, row):
    return column * 100 + 50.0, row * 100 + 50.0


class Gm:
    def __init__(self, order):
        self.parts = parts_of(order)
        self.window = self.parts.window
        self.canvas = self.parts.canvas
        self.focus = self.parts.focus
        self.campaign = self.parts.campaign
        self.hands = Hands(self.window, self.canvas)
        self.stopwatch = Stopwatch(self.parts, order.cpu)
        self.lap = Lap()  # all that has been timed of the present sample
        self.is_checked = False  # whether that sample gets the slow checks too
        self.profiler = None
        self._character, self._wall, self._log_entry = self.parts.records()

    def sit_down(self):
        """Size the windows, and wait for the tiles and the first backup."""
        QApplication.setCursorFlashTime(0)
        self.stopwatch.thumbnail_timer = self.parts.thumbnail_timer()
        self.stopwatch.thumbnail_timer.blockSignals(True)
        self.do()
        self.window.showNormal()
        self.window.resize(*SCREEN)
        self.do(self.parts.back_up_if_due)
        self.back_to_map()
        for window in (self.window, self.parts.players):
            assert window.size().toTuple() == SCREEN, f"a window is {window.size()}"

    def back_to_map(self):
        self.do(self.window.activateWindow)
        self.do(self.canvas.setFocus)

    def do(self, act=lambda: None, *arguments):
        """Do something untimed, and wait for all that follows from it."""
        self.stopwatch.time(partial(act, *arguments))

    def timed(self, act, *arguments, saves=False, changes=GMS, is_shown=True):
        """Do something, and add its time to the sample's.

        `changes` names the maps that must look different afterwards. `is_shown` says that the
        players have the GM's scene.
        """
        self.refresh_thumbnail()
        before = screens.both(self.parts) if self.is_checked else {}
        written = [self._written()]
        self.stopwatch.profiler = self.profiler
        lap = self.stopwatch.time(
            partial(act, *arguments), lambda _: written.append(self._written())
        )
        self.stopwatch.profiler = None
        self.lap.painted += lap.painted
        self.lap.busy += lap.busy
        assert lap.painted, "nothing was painted"
        assert not saves or written[-1] != written[0], (
            "the change was shown before it was on the disk"
        )
        assert self.parts.are_tokens_sharp(), "the tokens were left stretched"
        if self.is_checked:
            after = screens.both(self.parts)
            for name in changes:
                assert screens.share_changed(before[name], after[name]), (
                    f"the {name} map is as it was"
                )
            screens.check_against_disk(self.parts, is_shown)
            screens.check_finished(self.parts, self.stopwatch)

    def refresh_thumbnail(self):
        timer = self.stopwatch.thumbnail_timer
        timer.blockSignals(False)
        timer.timeout.emit()
        timer.blockSignals(True)
        self.do()

    def _written(self):
        return self.campaign.path.stat().st_mtime_ns

    def pick_up(self, token, place, keys=PLAIN):
        """Drag a token to a place, and return the point at which to let go."""
        self.do(self.hands.press, self.hands.spot(token.at))
        point = self.hands.spot(place)
        self.do(self.hands.move, point, keys)
        return point

    def character(self, name):
        return next(each for each in self.campaign.find(self._character) if each.name == name)

    @property
    def hero(self):
        """The token of the hero who has the torch."""
        return self.focus.token_of(self.character("Hero 0").id)

    @property
    def monsters(self):
        """The monsters' tokens, the nearest to the party first."""
        sheet = self.campaign.sheet
        tokens = [each for each in self.focus.tokens if not sheet(each.character_id).who.hero]
        return sorted(tokens, key=lambda each: math.dist(each.at, MIDDLE))

    @property
    def doors(self):
        """The doors, the nearest to the party first."""
        doors = self.campaign.find(self._wall, scene_id=self.focus.scene_id, kind="door")
        return sorted(doors, key=lambda each: math.dist(each.ends[0], MIDDLE))

    @property
    def log(self):
        """The newest entries of the log."""
        return self.campaign.newest(self._log_entry, 60)
