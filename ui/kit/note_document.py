"""A note's Markdown as a document. It loads nothing: its only pictures are those handed to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPainter,
    QPalette,
    QTextDocument,
)

from ui.kit.note_inks import NoteInks
from vtt.text.note_markup import Destination, NotePart

if TYPE_CHECKING:
    from ui.kit.note_html import NoteLink

_USUAL_TYPE = 13  # pixels; a picture's given width is for type of this size
_WINDOW_INKS = NoteInks()


class NoteDocument(QTextDocument):
    """A note laid out as rich text, with its links, dice, pictures and secrets."""

    def __init__(self, font: QFont, inks: NoteInks = _WINDOW_INKS) -> None:
        super().__init__()
        self._inks = inks
        if inks.heading:
            self.setDefaultStyleSheet(f"h1, h2, h3, h4, h5, h6 {{ color: {inks.heading} }}")
        self.setDefaultFont(font)
        self.setUndoRedoEnabled(False)
        self.setIndentWidth(1.4 * font.pixelSize())
        self.links: dict[str, NoteLink] = {}  # by the address that a click gives
        self._anchors: set[str] = set()
        self._images: dict[str, QImage] = {}

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        nothing = QImage(1, 1, QImage.Format.Format_Alpha8)  # given none, Qt would try the disk
        return self._images.get(QUrl(name).toString(), nothing)

    def write(
        self,
        text: str,
        pictures: Mapping[str, bytes],
        most: QSize,
        leads_to: Callable[[NotePart], Destination | None] | None = None,
    ) -> None:
        """Lay out a note, with `pictures` by their addresses. `leads_to` knows what links name.

        Without it this is the players' version: its secrets are gone, and nothing is a link.
        """
        from ui.kit.note_html import NoteHtml

        def picture_tag(part: NotePart) -> str:
            data = pictures.get(part.text)
            return self._picture_tag(data, part.width, most) if data else ""

        self.clear()
        self._images = {}
        written = NoteHtml(
            text, picture_tag, leads_to, self.defaultFont().pixelSize() // 2, self._inks
        )
        self.links = written.links
        self._anchors = written.anchors
        self.setHtml(written.html)

    def anchor_of(self, heading: str) -> str:
        """Return the anchor of a heading, as a link gives it, or nothing if there is none."""
        from ui.kit.note_html import anchor_name

        names = (anchor_name(each) for each in (heading, heading.rpartition("#")[2]))
        return next((name for name in names if name in self._anchors), "")

    def letters_above(self, bottom: float) -> int:
        """Return how many letters come before the first line that reaches below a height.

        A letter is any character but white space, or a picture.
        """
        count = 0
        block = self.begin()
        while block.isValid():
            top = self.documentLayout().blockBoundingRect(block).top()
            layout = block.layout()
            units = block.text().encode("utf-16-le", "surrogatepass")  # in which Qt counts
            for line in map(layout.lineAt, range(layout.lineCount())):
                if top + line.rect().bottom() > bottom:
                    return count
                start = 2 * line.textStart()
                text = units[start : start + 2 * line.textLength()].decode("utf-16-le", "replace")
                count += len("".join(text.split()))
            block = block.next()
        return count

    def paint(self, painter: QPainter, part: QRectF) -> None:
        """Draw a part of the document, without a widget."""
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = part
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(self._inks.text))
        context.palette = palette
        self.documentLayout().draw(painter, context)

    def _picture_tag(self, data: bytes, width: int | None, most: QSize) -> str:
        """Return a picture's tag: `width` wide or at most twice its size, and within `most`."""
        image = QImage.fromData(data)
        keep = Qt.AspectRatioMode.KeepAspectRatio
        room = most.boundedTo(image.size() * 2)
        if width:
            scaled_width = round(width * self.defaultFont().pixelSize() / _USUAL_TYPE)
            room = most.boundedTo(QSize(scaled_width, most.height()))
        size = image.size().scaled(room, keep)
        name = f"picture:{len(self._images)}"
        self._images[name] = image.scaled(
            size * 2, keep, Qt.TransformationMode.SmoothTransformation
        )
        return f'<img src="{name}" width="{size.width()}" height="{size.height()}">'
