"""Gives the windows their videos, and adds the command that plays the GM's own map."""

from functools import partial

from PySide6.QtCore import QObject

from ui.kit import menus
from ui.kit.commands import Command
from ui.media.videos import decoder_of
from ui.workspace.context import FeatureContext
from vtt.records.scenes import Scene

_TOO_HEAVY = (
    "is too heavy for this computer, so it plays at a lower rate."
    " A copy with fewer pixels would be smoother."
)


def install(context: FeatureContext) -> None:
    MovingMaps(context)


class MovingMaps(QObject):
    """Decides whether the GM's map plays, and says each thing about a video once."""

    def __init__(self, context: FeatureContext) -> None:
        super().__init__(context.window)
        self._context = context
        self._plays = context.preferences.plays_moving_maps
        self._told: set[str] = set()
        videos = context.canvas.backdrop.art.videos
        videos.open_decoder = partial(decoder_of, context.live.campaign.files.reader)
        videos.failed.connect(self._tell_failure)
        videos.slowed.connect(self._tell_slowness)
        context.events.closing.connect(videos.close)
        context.commands.add(
            Command(
                "play_moving_maps",
                "Play moving maps here too",
                self._toggle,
                enabled=lambda: not self._is_motion_reduced,
                checked=lambda: self._plays,
                words="animated video hold still pause laptop battery",
                menu=menus.VIEW_ZOOM,
            )
        )
        context.commands["reduced_motion"].toggled.connect(self._follow)
        self._follow()

    @property
    def _is_motion_reduced(self) -> bool:
        return self._context.commands["reduced_motion"].isChecked()

    def _toggle(self) -> None:
        self._plays = not self._plays
        self._context.preferences.keep_playing_moving_maps(self._plays)
        self._follow()

    def _follow(self) -> None:
        self._context.canvas.play_videos(self._plays and not self._is_motion_reduced)

    def _tell_failure(self, key: str, why: str) -> None:
        """A reason is told once, however many maps it stops."""
        if why not in self._told:
            self._told.add(why)
            self._context.live.refused.emit(f"{self._name_of(key)} shows its still. {why}")

    def _tell_slowness(self, key: str) -> None:
        if key not in self._told:
            self._told.add(key)
            self._context.live.said.emit(f"{self._name_of(key)} {_TOO_HEAVY}")

    def _name_of(self, key: str) -> str:
        scenes = self._context.live.campaign.find(Scene, video=key)
        return scenes[0].name if scenes else "The moving map"
