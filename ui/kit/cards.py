"""Lists whose rows are painted as cards."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QAbstractItemView, QListView

from ui.kit import theme

Index = QModelIndex | QPersistentModelIndex
RECORD = Qt.ItemDataRole.UserRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def as_card_list(view: QListView, name: str) -> None:
    view.setAccessibleName(name)
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setResizeMode(QListView.ResizeMode.Adjust)
    view.verticalScrollBar().setSingleStep(16)


def paint_card(painter: QPainter, rect: QRect, selected: bool, outline: str = "") -> QRect:
    """Gives the room inside the card."""
    card = QRectF(rect).adjusted(0.5, 0.5, -0.5, -4.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    edge = outline or (theme.FAINT if selected else "")
    painter.setPen(QPen(QColor(edge), 1) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.RAISED if selected else theme.CARD))
    painter.drawRoundedRect(card, 7, 7)
    return rect.adjusted(8, 4, -8, -8)


def paint_text(
    painter: QPainter,
    rect: QRect,
    text: str,
    font: QFont,
    color: str,
    align: Qt.AlignmentFlag = LEFT,
) -> int:
    """One line, cut to fit. Gives the width that it took."""
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(rect, align, shown)
    return metrics.horizontalAdvance(shown)


def paint_health(painter: QPainter, bar: QRectF, health: float) -> None:
    radius = bar.height() / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.INK))
    painter.drawRoundedRect(bar, radius, radius)
    if health > 0:
        painter.setBrush(theme.health_color(health))
        width = max(bar.height(), bar.width() * health)
        painter.drawRoundedRect(QRectF(bar.x(), bar.y(), width, bar.height()), radius, radius)
