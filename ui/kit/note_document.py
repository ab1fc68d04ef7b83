"""A note's Markdown as a document. It loads nothing: its only pictures are those handed to it."""

import re
from collections.abc import Callable, Iterator, Mapping

from PySide6.QtCore import QRegularExpression, QSize, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPainter,
    QPalette,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)

from ui.kit import theme
from vtt.text.note_markup import NotePart, parts_of, parts_of_piece

# Our marks wait out Qt's Markdown reader as numbers between characters of private use.
_OPEN = "\ue000"
_CLOSE = "\ue001"
_SECRET_TINT = "#3d2f57"
_FEATURES = QTextDocument.MarkdownFeature
_DIALECT = _FEATURES.MarkdownDialectGitHub | _FEATURES.MarkdownNoHTML
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_LINE_SEPARATOR = "\u2028"  # breaks a line even in a table's cell
_CALLOUT = re.compile(r"^((?: {0,3}>)+ *)\[!([\w-]+)[^\]\n]*\][-+]?(.*)", re.MULTILINE)


def _for_qt(markdown: str) -> str:
    """Return Markdown in which Qt finds the line breaks and callouts that were meant."""
    markdown = re.sub(r"\r\n?", "\n", markdown)
    markdown = _CALLOUT.sub(_callout_title, markdown)
    markdown = re.sub(r"(?<=\S)\n(?=\S)", "  \n", markdown)
    return _LINE_BREAK.sub(_LINE_SEPARATOR, markdown)


def _callout_title(found: re.Match[str]) -> str:
    """Return the line `> [!note] Title` as its title in bold, or its kind if it has no title."""
    quote_marks, kind, title = found.groups()
    title = title.replace("**", "").strip() or kind.capitalize()
    return f"{quote_marks}**{title}**"


def _style_as_link(style: QTextCharFormat, place: int, works: bool) -> None:
    """Make text a link to the part at `place`, muted and dotted if it leads nowhere yet."""
    underlines = QTextCharFormat.UnderlineStyle
    style.setAnchor(True)
    style.setAnchorHref(f"part:{place}")
    style.setForeground(QColor(theme.ACCENT if works else theme.MUTED))
    style.setUnderlineStyle(underlines.SingleUnderline if works else underlines.DotLine)


class NoteDocument(QTextDocument):
    """A note laid out as rich text, with its links, dice, pictures and secrets."""

    def __init__(self, font: QFont) -> None:
        super().__init__()
        self.setDefaultFont(font)
        self.setUndoRedoEnabled(False)
        self.setIndentWidth(1.4 * font.pixelSize())
        self.parts: list[NotePart] = []  # a link's address is its place here

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        return QImage(1, 1, QImage.Format.Format_Alpha8)  # given nothing, Qt would try the disk

    def write(
        self,
        text: str,
        pictures: Mapping[str, bytes],
        most: QSize,
        exists: Callable[[str], bool] | None = None,
    ) -> None:
        """Lay out a note. `exists` knows the names that lead somewhere.

        Without it this is the players' version: its secrets are gone, and nothing is a link.
        """
        text = re.sub(f"[{_OPEN}{_CLOSE}\ufeff]", "", text)
        if exists is None:
            self.parts = list(parts_of_piece(text))
        else:
            self.parts = list(parts_of(text))
        marked = "".join(
            part.text if part.kind == "markdown" else f"{_OPEN}{place}{_CLOSE}"
            for place, part in enumerate(self.parts)
        )
        self.setMarkdown(_for_qt(marked), _DIALECT)
        self._replace_outside_pictures("(a picture from outside is not loaded)" if exists else "")
        self._space_paragraphs()
        secret_from: int | None = None
        for cursor in self._matches(f"{_OPEN}[0-9]{{1,7}}{_CLOSE}"):
            place = int(cursor.selectedText()[1:-1])
            part = self.parts[place % len(self.parts)]
            style = QTextCharFormat(cursor.charFormat())
            if part.kind == "secret":
                secret_from = self._mark_secret(cursor, secret_from)
            elif part.kind == "picture" and part.text in pictures:
                self._put_picture(cursor, f"picture:{place}", pictures[part.text], most)
            elif exists is None:
                cursor.insertText("" if part.kind == "picture" else part.text, style)
            else:
                works = part.kind == "dice" or (part.kind == "link" and exists(part.text))
                _style_as_link(style, place, works)
                cursor.insertText(part.label or part.text, style)
        if secret_from is not None:
            self._tint(secret_from, self.characterCount() - 1)

    def paint(self, painter: QPainter) -> None:
        """Draw the document in the theme's text colour, without a widget."""
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(theme.TEXT))
        context.palette = palette
        self.documentLayout().draw(painter, context)

    def _matches(self, pattern: str) -> Iterator[QTextCursor]:
        """Yield a cursor on each match. The match may be edited before the next is found."""
        expression = QRegularExpression(pattern)
        cursor = self.find(expression, QTextCursor(self))
        while not cursor.isNull():
            yield cursor
            cursor = self.find(expression, cursor)

    def _replace_outside_pictures(self, notice: str) -> None:
        for cursor in self._matches("\ufffc"):
            cursor.insertText(notice, QTextCharFormat())

    def _space_paragraphs(self) -> None:
        """Put a gap above each paragraph, but not within a table or a list.

        Qt's own spacing goes by a size in points, and ours is in pixels.
        """
        block = self.begin().next()
        gap = QTextBlockFormat()
        gap.setTopMargin(self.defaultFont().pixelSize() / 2)
        while block.isValid():
            cursor = QTextCursor(block)
            listed = block.textList()
            if not (cursor.currentTable() or (listed and listed.itemNumber(block))):
                cursor.mergeBlockFormat(gap)
            block = block.next()

    def _mark_secret(self, cursor: QTextCursor, begun: int | None) -> int | None:
        """Label the start of a secret, or tint it at its end.

        `begun` is where the open secret starts, if one is open. Return its new value.
        """
        start = cursor.selectionStart()
        if begun is None:
            label = QTextCharFormat()
            label.setForeground(QColor(theme.SIDES["neutral"]))
            label.setFontWeight(QFont.Weight.Bold)
            cursor.insertText("Secret: ", label)
            return start
        cursor.removeSelectedText()
        self._tint(begun, start)
        return None

    def _tint(self, start: int, end: int) -> None:
        cursor = QTextCursor(self)
        tint = QTextCharFormat()
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        tint.setBackground(QColor(_SECRET_TINT))
        cursor.mergeCharFormat(tint)

    def _put_picture(self, cursor: QTextCursor, name: str, data: bytes, most: QSize) -> None:
        """Replace the selection with a picture, no larger than `most` or twice its own size."""
        image = QImage.fromData(data)
        style = QTextImageFormat()
        keep = Qt.AspectRatioMode.KeepAspectRatio
        size = image.size().scaled(most.boundedTo(image.size() * 2), keep)
        sharp = image.scaled(size * 2, keep, Qt.TransformationMode.SmoothTransformation)
        self.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), sharp)
        style.setName(name)
        style.setWidth(size.width())
        style.setHeight(size.height())
        cursor.removeSelectedText()
        cursor.insertImage(style)
