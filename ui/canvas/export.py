"""A scene as a PNG, drawn as the windows draw it, a band at a time."""

import math
import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsScene

from rules.errors import Refusal
from ui.canvas.art import MapArt
from ui.canvas.backdrop import Backdrop
from ui.canvas.pieces import Pieces, Sizing
from vtt.pictures import MAX_SIDE, vips
from vtt.view import PlayersView

_BAND = 1024
_MOST_PIXELS = 400_000_000
_LEAST_CELL = 64  # any coarser, and the fog's safe margin would eat into rooms


def export_png(view: PlayersView, art: MapArt, path: Path, cell: float | None) -> tuple[int, int]:
    """Gives its size. Without `cell`, that is the scene's own."""
    ground = view.ground
    assert ground is not None
    scale = 1 if cell is None else cell / ground.grid.cell
    width, height = (max(1, round(side * scale)) for side in (ground.width, ground.height))
    if max(width, height) > MAX_SIDE or width * height > _MOST_PIXELS:
        raise Refusal(
            f"A picture of {width:,} by {height:,} pixels is too large. Use smaller cells."
        )
    room = min(math.sqrt(_MOST_PIXELS / 4 / (width * height)), MAX_SIDE / max(width, height))
    finer = max(1, min(math.ceil(_LEAST_CELL / (ground.grid.cell * scale)), int(room), 16))
    if ground.picture:
        _wait_for(art, ground.picture)
    scale *= finer
    backdrop = Backdrop(art, False, 1, ground, view.cover, view.lines)
    scene = QGraphicsScene()
    pieces = Pieces(scene, 13 * finer)
    pieces.resize(Sizing(ground.grid.cell, scale))
    pieces.put(view.pieces)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            with (raw := Path(scratch, "rows")).open("wb") as rows:
                for top in range(0, height * finer, _BAND):
                    band = QImage(
                        width * finer, min(_BAND, height * finer - top), QImage.Format.Format_RGB32
                    )
                    to_band = QTransform(scale, 0, 0, scale, 0, -top)
                    backdrop.paint(band, band.rect(), to_band)
                    with QPainter(band) as painter:
                        pieces.paint(painter, band.rect(), to_band)
                    band.convertTo(QImage.Format.Format_RGBX8888)
                    rows.write(band.constBits())
            image = vips().Image.rawload(os.fspath(raw), width * finer, height * finer, 4)[:3]
            image = image.shrink(finer, finer).cast("uchar").copy(interpretation="srgb")
            image.pngsave(os.fspath(done := Path(scratch, "done")), compression=3)
            del image  # Windows keeps a mapped file from being deleted
            done.replace(path)
    except (OSError, vips().Error) as error:
        raise Refusal(f"{path} cannot be written: {getattr(error, 'strerror', error)}.") from None
    return width, height


def _wait_for(art: MapArt, key: str) -> None:
    loop = QEventLoop()
    art.ready.connect(loop.quit)
    art.failed.connect(loop.quit)
    if key in art.put_off:
        art.build(key)
    while art.pyramid(key) is None:
        if key in art.broken:
            raise Refusal("The scene's picture cannot be read.")
        loop.exec()
