"""Characters' faces for the phones' lists."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QBuffer, QIODevice

from ui.render.token_art import face_pixmap
from vtt.drawables.served import ServedFile
from vtt.drawables.values import CharacterView

_SIDE = 96  # pixels


def face_file(look: CharacterView) -> ServedFile:
    """Return the disc that the table's screen draws. The stored portrait has more than that."""
    return _drawn(replace(look, health=None, badges=(), note="", figure=None))


@lru_cache(maxsize=512)
def _drawn(look: CharacterView) -> ServedFile:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    face_pixmap(look, _SIDE, 1).save(buffer, "PNG")
    return ServedFile(bytes(buffer.data().data()), "image/png")
