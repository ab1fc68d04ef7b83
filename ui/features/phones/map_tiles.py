"""Keeps the phones' map up to date: painted in short slices, and encoded on another thread."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from ui.features.phones.jpeg import as_jpeg, is_black
from ui.kit.pump import Pump
from ui.kit.worker import Worker, raise_again
from ui.players.tile_painter import TilePainter
from ui.players.tile_plan import SIDE
from ui.render.map_pictures import MapArt
from vtt.drawables.phones.map import PhoneMap
from vtt.drawables.players import PlayersView
from vtt.drawables.served import ServedFile
from vtt.geometry.rasters import Tile

_SLICE = 0.004  # seconds for which the window's thread paints at a stretch
_QUALITY = 82
_IMAGES_KEPT = 24

Files = dict[Tile, ServedFile | None]  # None for a tile that is black


class _TileEncoder:
    """Encodes tiles, on one thread. Half of those that are painted again come out the same."""

    def __init__(self) -> None:
        self._recent: dict[Tile, tuple[QImage, ServedFile]] = {}  # the latest last

    def encode(self, tile: Tile, image: QImage, is_cancelled: object) -> Files:
        if is_black(image):
            return {tile: None}
        before, file = self._recent.pop(tile, (None, None))
        if file is None or image != before:
            file = ServedFile(as_jpeg(image, _QUALITY), "image/jpeg")
        self._recent[tile] = image, file
        if len(self._recent) > _IMAGES_KEPT:
            del self._recent[next(iter(self._recent))]
        return {tile: file}


class MapTiles(QObject):
    """Makes a `PhoneMap` of the latest view that it is given.

    It finishes one view before it starts on a later one, and gives out only finished ones. So no
    token is in two places, and a stream of changes cannot keep the map from ever arriving.
    """

    changed = Signal()

    def __init__(self, art: MapArt, parent: QObject) -> None:
        super().__init__(parent)
        self.map: PhoneMap | None = None
        self._painter = TilePainter(art)
        self._encoder = _TileEncoder()
        self._worker = Worker(self)
        self._slices = Pump(self)
        self._view = PlayersView()
        self._scene_id: int | None = None  # of the last view that had a scene
        self._visit = 0
        self._is_behind = False  # the view differs from the one that was last started on
        self._files: Files = {}
        self._unfinished: set[Tile] = set()  # yet to be painted or encoded
        self._coming: PhoneMap | None = None  # the map in the making, without its tiles
        art.ready.connect(self._take_art)

    @property
    def busy(self) -> bool:
        return self._coming is not None

    def show(self, view: PlayersView, scene_id: int | None) -> None:
        """Start on a view. One with no scene, or with another, takes the map away at once."""
        if view.ground is None:
            self._take_away()
        elif scene_id != self._scene_id:
            self._take_away()
            self._scene_id = scene_id
            self._visit += 1
        self._is_behind |= _painted_part(view) != _painted_part(self._view)
        self._view = view
        self._start()

    def _take_away(self) -> None:
        self._slices.close()
        self._worker.cancel()
        self._coming = None
        self._is_behind = True
        if self.map:
            self.map = None
            self.changed.emit()

    def _take_art(self) -> None:
        self._painter.spoil_cutouts()
        self._is_behind = True
        self._start()

    def _start(self) -> None:
        view = self._view
        if self.busy or not self._is_behind or view.ground is None:
            return
        self._is_behind = False
        stale = self._painter.show(view, view.ground)
        plan = self._painter.plan
        self._unfinished = (self._unfinished | stale) & plan.tiles
        self._coming = PhoneMap(
            visit=self._visit,
            cell=view.ground.grid.cell,
            side=SIDE / plan.scale,
            tiles=(),
            box=plan.box,
            is_stage=view.stage is not None,
            title=view.stage.title if view.stage else "",
        )
        if self._unfinished:
            self._slices.run(self._paint(sorted(self._unfinished)), raise_again)
        else:
            self._take_files({})

    def _paint(self, tiles: list[Tile]) -> Iterator[None]:
        """Paint some tiles, and hand each on to be encoded. It yields after each slice."""
        began = time.perf_counter()
        for tile in tiles:
            if time.perf_counter() > began + _SLICE:
                yield
                began = time.perf_counter()
            job = partial(self._encoder.encode, tile, self._painter.paint(tile))
            self._worker.run(job, self._take_files, raise_again)

    def _take_files(self, files: Files) -> None:
        self._files |= files
        self._unfinished -= files.keys()
        if self._unfinished or self._coming is None:
            return
        self._files = {tile: self._files[tile] for tile in sorted(self._painter.plan.tiles)}
        tiles = tuple((*tile, file) for tile, file in self._files.items() if file)
        self.map = replace(self._coming, tiles=tiles)
        self._coming = None
        self.changed.emit()
        self._start()


def _painted_part(view: PlayersView) -> tuple[object, ...]:
    """Return all of a view that its tiles can depend on."""
    on_map = view.ground, view.cover, view.pieces, view.lines, view.cutouts, view.props
    return *on_map, view.mood.tint, view.stage, view.theme, view.turns is None
