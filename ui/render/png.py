"""A scene drawn as the windows draw it, a part at a time, and saved as a PNG."""

import math
import os
from pathlib import Path

from PySide6.QtCore import QEventLoop, QRect, QTimer
from PySide6.QtGui import QImage, QPainter, QPixmap, QRegion, QTransform

from rules.errors import Refusal
from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.layers import MapContent
from ui.render.map_layers import PLAYERS_LAYERS
from ui.render.map_pictures import MapArt
from ui.render.overhead import Overhead
from ui.render.shown_tokens import ShownTokens
from ui.render.token_sprite import Sizing
from vtt.disk.scratch import replacing
from vtt.drawables.values import SceneView, TokenView
from vtt.media.pictures import MAX_SIDE, vips

_BAND = 1024  # rows drawn at once
_MOST_PIXELS = 400_000_000
_LEAST_CELL = 64  # any coarser, and the fog's safe margin would eat into rooms


class MapPainter:
    """Draws any part of a scene at one scale, with no window."""

    def __init__(self, view: SceneView, art: MapArt, scale: float, name_size: int) -> None:
        ground = view.ground
        assert ground is not None
        if ground.picture:
            _wait_for(art, ground.picture)
        self._scale = scale
        content = MapContent(ground, view.cover, view.lines, cutouts=view.cutouts, props=view.props)
        self._backdrop = Backdrop(art, PLAYERS_LAYERS, content)
        self._overhead = Overhead(art, self._blit)
        self._overhead.show_content(content)
        self._overhead_part = QPixmap()
        self._pieces = ShownTokens[TokenView]()
        self._pieces.resize(Sizing(ground.grid.cell, scale, name_size=name_size))
        self._pieces.put(view.pieces)

    def part(self, box: QRect) -> QImage:
        """Return that box of the scaled scene as an image."""
        image = QImage(box.size(), QImage.Format.Format_RGB32)
        to_part = QTransform(self._scale, 0, 0, self._scale, -box.x(), -box.y())
        art = self._backdrop.art
        with art.cutouts.at_once(), art.sketches.at_once():
            self._backdrop.paint(image, image.rect(), to_part)
            if self._overhead.is_needed:
                self._overhead_part = self._overhead.cache.fresh(image.size(), to_part)
        with QPainter(image) as painter:
            self._pieces.paint(painter, QRegion(image.rect()), to_part, self._overhead.paint)
        return image

    def _blit(self, painter: QPainter, cache: BackdropCache) -> None:
        painter.drawPixmap(0, 0, self._overhead_part)


def export_png(view: SceneView, art: MapArt, path: Path, cell: float | None) -> tuple[int, int]:
    """Save a scene as a PNG with cells so many pixels wide, or at its own size; return the size."""
    ground = view.ground
    assert ground is not None
    scale = 1 if cell is None else cell / ground.grid.cell
    width, height = (max(1, round(side * scale)) for side in (ground.width, ground.height))
    if max(width, height) > MAX_SIDE or width * height > _MOST_PIXELS:
        raise Refusal(
            f"A picture of {width:,} by {height:,} pixels is too large. Use smaller cells."
        )
    # It is drawn so many times finer, and then shrunk.
    room = min(math.sqrt(_MOST_PIXELS / 4 / (width * height)), MAX_SIDE / max(width, height))
    finer = max(1, min(math.ceil(_LEAST_CELL / (ground.grid.cell * scale)), int(room), 16))
    map_painter = MapPainter(view, art, scale * finer, 13 * finer)
    whole = QRect(0, 0, width * finer, height * finer)
    with replacing(path) as file:
        raw = file.with_name("rows")
        with raw.open("wb") as rows:
            for top in range(0, whole.height(), _BAND):
                band = map_painter.part(whole & QRect(0, top, whole.width(), _BAND))
                band.convertTo(QImage.Format.Format_RGBX8888)
                rows.write(band.constBits())
        try:
            image = vips().Image.rawload(os.fspath(raw), whole.width(), whole.height(), 4)[:3]
            image = image.shrink(finer, finer).cast("uchar").copy(interpretation="srgb")
            image.pngsave(os.fspath(file), compression=3)
            del image  # Windows keeps a mapped file from being deleted
        except vips().Error as error:
            raise Refusal(f"{path} cannot be written: {error}.") from None
    return width, height


def _wait_for(art: MapArt, key: str) -> None:
    """Run the event loop until a picture's tiles are made, or refuse if they will not be."""
    loop = QEventLoop()
    timer = QTimer(loop, interval=30)
    timer.timeout.connect(loop.quit)
    timer.start()
    if key in art.put_off:
        art.build(key)
    while art.pyramid(key) is None:
        if key in art.broken:
            raise Refusal("The scene's picture cannot be read.")
        if key in art.put_off:
            raise Refusal("Cancelled. Nothing was written.")
        loop.exec()
