"""Turns a scene or swaps its picture while the game goes on."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from rules.errors import Cancelled, Refusal
from ui.kit.progress import Job
from ui.kit.pump import Pump
from ui.kit.worker import Worker
from ui.state.live_campaign import LiveCampaign
from vtt.media.moving_pictures import MovingPicture
from vtt.media.pictures import Picture, Watch, turned_picture
from vtt.media.stage_picture import stage_picture
from vtt.media.tiles import build_pyramid, cached_pyramid
from vtt.operations.moving_maps import storing_picture
from vtt.operations.scene_pictures import fitted_to_scene, swap_picture
from vtt.operations.scene_turning import turn_scene
from vtt.operations.stages import set_stage_picture
from vtt.records.scenes import Scene


def swap_picture_from(live: LiveCampaign, parent: QWidget, scene_id: int, path: Path) -> None:
    """Put the picture in a file under a scene's walls, or tell the GM why it does not fit."""
    from ui.media.prober import MediaProber
    from vtt.importers.moving_maps import read_map_picture

    read_stored = live.campaign.files.read_apart

    def prepare(scene: Scene, watch: Watch) -> Picture:
        try:
            present = read_stored(scene.picture) if scene.picture else b""
        except Refusal:  # a damaged picture is one good reason to swap
            present = b""
        try:
            return fitted_to_scene(scene, present, read_map_picture(path, MediaProber(), watch))
        except Refusal as reason:
            raise Refusal(f"{path.name} cannot be this scene’s picture: {reason}.") from None

    def apply(picture: Picture | None) -> None:
        assert picture is not None
        swap_picture(live.campaign, scene_id, picture)
        remarks = "".join(f"; {remark}" for remark in picture.remarks)
        moves = ", moving on the players’ screen" if isinstance(picture, MovingPicture) else ""
        live.said.emit(f"The scene’s picture is now {path.name}{moves}{remarks}.")

    _queue_of(live, parent).add(_Change(f"Reading {path.name}", scene_id, prepare, apply))


def set_stage_picture_from(live: LiveCampaign, parent: QWidget, scene_id: int, path: Path) -> None:
    """Make the picture in a file a stage's, whatever its shape."""
    from vtt.importers.reading import read_bytes

    def prepare(scene: Scene, watch: Watch) -> Picture:
        try:
            return stage_picture(read_bytes(path), watch)
        except Refusal as reason:
            raise Refusal(f"{path.name} cannot be this stage’s picture: {reason}.") from None

    def apply(picture: Picture | None) -> None:
        assert picture is not None
        set_stage_picture(live.campaign, scene_id, picture)

    _queue_of(live, parent).add(_Change(f"Reading {path.name}", scene_id, prepare, apply))


def turn_in_background(live: LiveCampaign, parent: QWidget, scene_id: int, quarters: int) -> None:
    """Turn a scene clockwise by so many quarters, as soon as its turned picture is ready."""
    read_stored = live.campaign.files.read_apart

    def prepare(scene: Scene, watch: Watch) -> Picture | None:
        return turned_picture(read_stored(scene.picture), quarters) if scene.picture else None

    def apply(picture: Picture | None) -> None:
        key = live.campaign.files.add(picture.data, picture.key) if picture else ""
        turn_scene(live.campaign, scene_id, quarters, key)

    _queue_of(live, parent).add(_Change("Turning the scene", scene_id, prepare, apply))


@dataclass(frozen=True)
class _Change:
    """A change to a scene that has to wait for a picture."""

    label: str
    scene_id: int
    prepare: Callable[[Scene, Watch], Picture | None]  # called on another thread
    apply: Callable[[Picture | None], None]


class _Queue(QObject):
    """Makes such changes one by one, since each builds on the last.

    A picture's tiles are made before the change, so the players never look at a blank or a blur.
    """

    def __init__(self, live: LiveCampaign, parent: QObject) -> None:
        super().__init__(parent)
        self._live = live
        self._worker = Worker(self)
        self._pump = Pump(self)
        self._waiting: deque[_Change] = deque()
        self._pump.drained.connect(self._start_next)

    def add(self, change: _Change) -> None:
        self._waiting.append(change)
        self._start_next()

    def _start_next(self) -> None:
        if self._worker.busy or self._pump.busy or not self._waiting:
            return
        change = self._waiting.popleft()
        scene = self._live.campaign.maybe(Scene, change.scene_id)
        if scene is None:
            self._start_next()
            return
        job = Job(change.label, self._waiting.clear)

        def prepare(closing: Callable[[], bool]) -> Iterator[object]:
            """Get the picture ready, and return what is then to do on the window's thread."""
            try:
                with job.running(closing) as watch:
                    picture = change.prepare(scene, watch)
                    if picture and cached_pyramid(picture.key) is None:
                        build_pyramid(picture.key, picture.data, watch)
            except Cancelled:
                return iter(())
            return self._store_in_pieces(change, scene, picture)

        def store(pieces: Iterator[object]) -> None:
            self._pump.run(pieces, self._live.refuse)

        def refused(refusal: Refusal) -> None:
            self._live.refuse(refusal)
            self._start_next()

        self._worker.run(prepare, store, refused)
        self._live.started.emit(job)

    def _store_in_pieces(
        self, change: _Change, was: Scene, picture: Picture | None
    ) -> Iterator[object]:
        """Store a picture and make its change, or start again if the scene's has changed since."""
        if picture:
            yield from storing_picture(self._live.campaign, picture)
        now = self._live.campaign.maybe(Scene, was.id)
        if now and (now.picture, now.width, now.height) == (was.picture, was.width, was.height):
            change.apply(picture)
        else:
            self._waiting.appendleft(change)


def _queue_of(live: LiveCampaign, parent: QWidget) -> _Queue:
    """Return the window's one queue, making it on first use."""
    window = parent.window()
    return window.findChild(_Queue) or _Queue(live, window)
