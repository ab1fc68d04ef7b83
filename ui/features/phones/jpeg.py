"""Encodes the tiles that go to devices. Qt lets other threads run meanwhile."""

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage


def is_black(pixels: QImage) -> bool:
    black = QImage(pixels.size(), pixels.format())
    black.fill(Qt.GlobalColor.black)
    return pixels == black


def as_jpeg(pixels: QImage, quality: int) -> bytes:
    """Return finished pixels as a JPEG. Its blocks carry no secret: the fog is already in them."""
    file = QBuffer()
    pixels.save(file, "JPEG", quality)  # type: ignore[call-overload]
    return bytes(file.data().data())
