"""The small overlays: the shared sheet, and the roll that is waited for."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QFontMetrics, QImage, QPainter

from ui.kit.cards import CENTRE, RIGHT, paint_text
from ui.kit.ticks import Ticks
from ui.players.plates import Room, new_image
from vtt.drawables.players import SharedView


def draw_shared(shared: SharedView, room: Room) -> QImage:
    """Draw the shared sheet's name, and as many of its numbers as fit."""
    unit = room.unit
    theme = room.theme
    height = 2 * unit
    numbers = shared.numbers[: max(1, (room.size.height() - 9 * unit) // height)]

    def paint(painter: QPainter, whole: QRect) -> None:
        theme.paint_plate(painter, whole, unit)
        line = QRect(unit // 2, unit // 4, whole.width() - unit, height)
        bold = theme.font(unit, True)
        paint_text(painter, line, shared.name, bold, theme.accent)
        for number in numbers:
            line.translate(0, height)
            taken = float(paint_text(painter, line, number.text, bold, theme.text, RIGHT))
            if number.style:
                ticks = Ticks(number.style, number.filled, number.most)
                high = unit * (1.7 if number.style == "clock" else 0.8)
                wide = min(ticks.width(high), 7 * unit)
                taken = max(taken, 2 * unit) + unit / 3 + wide
                top = line.top() + (height - high) / 2
                ticks.paint(
                    painter,
                    QRectF(line.right() - taken, top, wide, high),
                    theme.accent,
                    theme.muted,
                )
            label = line.adjusted(0, 0, -round(taken) - unit // 3, 0)
            paint_text(painter, label, number.label, theme.font(unit), theme.text)

    return new_image(16 * unit, (len(numbers) + 1) * height + unit // 2, paint)


def draw_ask(ask: str, room: Room) -> QImage:
    """Draw the roll that is waited for."""
    unit = room.unit
    theme = room.theme
    font = theme.font(unit * 1.7, True)

    def paint(painter: QPainter, whole: QRect) -> None:
        theme.paint_plate(painter, whole, unit, theme.accent)
        paint_text(painter, whole.adjusted(unit, 0, -unit, 0), ask, font, theme.text, CENTRE)

    return new_image(
        min(QFontMetrics(font).horizontalAdvance(ask) + 3 * unit, room.size.width() * 2 // 3),
        round(3.4 * unit),
        paint,
    )
