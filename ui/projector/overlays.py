"""What is drawn over the players' map: the turn order and the last public roll."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from ui.canvas.token_art import face_pixmap
from ui.kit import theme
from ui.kit.cards import paint_health, paint_text
from vtt.view import PlayersView, PublicRoll

_PLATE = QColor(20, 22, 27, 225)


def _unit(screen: QRect) -> int:
    """Text height: large enough to read from across a table, on any screen."""
    return max(12, screen.height() // 46)


def turns_width(view: PlayersView, screen: QRect) -> int:
    return _unit(screen) * 12 if view.turns else 0


def _plate(painter: QPainter, rect: QRect, unit: int, outlined: bool = False) -> None:
    painter.setPen(QPen(QColor(theme.ACCENT), 2) if outlined else Qt.PenStyle.NoPen)
    painter.setBrush(_PLATE)
    painter.drawRoundedRect(rect, unit / 2, unit / 2)


def paint_turns(painter: QPainter, view: PlayersView, screen: QRect) -> None:
    unit = _unit(screen)
    gap, height, face = unit // 3, unit * 3, unit * 2
    card = QRect(unit // 2, unit // 2, turns_width(view, screen) - unit, unit * 2)
    _plate(painter, card, unit)
    paint_text(
        painter,
        card.adjusted(unit // 2, 0, 0, 0),
        f"Round {view.round}",
        theme.font(unit * 1.1, True),
        theme.TEXT,
    )
    fits = max(1, (screen.height() - card.bottom() - gap) // (height + gap))
    acting = next((place for place, row in enumerate(view.turns) if row.acting), 0)
    first = max(0, min(acting - 1, len(view.turns) - fits))
    for row in view.turns[first : first + fits]:
        card = QRect(card.left(), card.bottom() + gap, card.width(), height)
        _plate(painter, card, unit, row.acting)
        pixmap = face_pixmap(row.look, face, painter.device().devicePixelRatioF())
        painter.drawPixmap(card.left() + unit // 2, card.top() + unit // 2, pixmap)
        words = card.adjusted(face + unit, 0, -unit // 2, 0)
        status = ", ".join(badge.label for badge in row.look.badges)
        lines = words.adjusted(0, 0, 0, 0 if row.look.health is None else -unit // 2)
        color = theme.ACCENT if row.acting else theme.FAINT if row.look.out else theme.TEXT
        paint_text(
            painter,
            lines.adjusted(0, 0, 0, -unit * bool(status)),
            row.look.name,
            theme.font(unit, True),
            color,
        )
        paint_text(
            painter,
            lines.adjusted(0, round(unit * 1.1), 0, 0),
            status,
            theme.font(unit * 0.75),
            theme.MUTED,
        )
        if row.look.health is not None:
            bar = QRectF(words.left(), card.bottom() - unit * 0.6, words.width(), unit / 4)
            paint_health(painter, bar, row.look.health)


def paint_roll(painter: QPainter, roll: PublicRoll, screen: QRect) -> None:
    unit = _unit(screen)
    lines = [(roll.title, theme.font(unit * 1.1, True), theme.TEXT)]
    lines += [(line, theme.font(unit), theme.MUTED) for line in roll.lines[-5:]]
    widest = max(QFontMetrics(font).horizontalAdvance(text) for text, font, _ in lines)
    step = round(unit * 1.5)
    card = QRect(0, 0, min(widest + 2 * unit + 2, screen.width() // 2), len(lines) * step + unit)
    card.moveBottomRight(screen.adjusted(0, 0, -unit // 2, -unit // 2).bottomRight())
    _plate(painter, card, unit)
    for place, (text, font, color) in enumerate(lines):
        line = QRect(
            card.left() + unit, card.top() + unit // 2 + place * step, card.width() - 2 * unit, step
        )
        paint_text(painter, line, text, font, color)
