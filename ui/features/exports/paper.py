"""PDF files on A4 or Letter."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter

from vtt.disk.scratch import replacing

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}


def usual_paper() -> str:
    """Return the paper that is used in this computer's country."""
    return "letter" if QLocale.system().name()[-2:] in ("US", "CA", "MX") else "a4"


@contextmanager
def pdf_file(
    path: Path, paper: str, dots: int, wide: bool = False, margin: float = 0
) -> Iterator[QPdfWriter]:
    """Give a PDF writer, and save it at the end. `dots` are to an inch, and `margin` is in mm."""
    with replacing(path) as file:
        buffer = QBuffer()  # Qt would not say if a file could not be written
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setCreator("Lantern Table")
        writer.setResolution(dots)
        way = QPageLayout.Orientation.Landscape if wide else QPageLayout.Orientation.Portrait
        margins = QMarginsF(margin, margin, margin, margin)
        unit = QPageLayout.Unit.Millimeter
        writer.setPageLayout(QPageLayout(QPageSize(PAPERS[paper]), way, margins, unit))
        yield writer
        file.write_bytes(buffer.data().data())
