"""The base of the tools that work on a scene."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from rules.actions.cup import Cup, RollingJob
from rules.actions.waiting import Waiting
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Tool
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.secrecy.marks import starts_in_the_open
from vtt.sight.scene_sight import SceneSight


class MapTool(Tool):
    """A tool that works on the current scene.

    Esc ends what it is in the middle of, and then the tool itself.
    """

    def __init__(
        self, live: LiveCampaign, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        self._live = live
        self._focus = focus
        self._view = view
        self._leave = leave

    @property
    def scene_sight(self) -> SceneSight:
        assert self._focus.scene_id is not None
        return self._live.campaign.sight(self._focus.scene_id)

    def in_the_open(self, at: Point) -> bool:
        """Return whether the players may see a mark that starts at this point."""
        scene = self.scene_sight.scene
        return starts_in_the_open(
            self._live.campaign, scene.id, self._live.gm_views.cover(scene), at
        )

    def run_among_zones(self, job: RollingJob) -> None:
        """Run an operation that rolls only if a zone acts, and then asks for real dice as usual.

        It is tried without dice first, so that a mere move leaves alone a roll that is awaited.
        """
        try:
            self._live.do(lambda _: job(Cup(real=lambda who: True, asks_choices=True)))
        except Waiting:
            self._live.play(job)

    def ping(self, at: Point) -> None:
        self._focus.marks.ping(Mark("ping", at, at, self.in_the_open(at)))

    @property
    def busy(self) -> bool:
        """Whether the tool is in the middle of something that Esc would cancel."""
        return False

    def key(self, key: Qt.Key) -> bool:
        if key != Qt.Key.Key_Escape:
            return False
        if self.busy:
            self.cancel()
        else:
            self._leave()
        return True
