"""Draws a stage for the players: its title, and the portraits of who is present and who speaks."""

import math
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QRadialGradient, QTransform

from ui.kit import theme as window_theme
from ui.kit.cards import CENTRE, paint_text
from ui.players.plates import Room, new_image, paint_health_bar, shrunk, width_of
from ui.render.themes import THEMES, Theme
from ui.render.token_art import draw_face, greyed, rim_color
from vtt.drawables.players import PlayersView
from vtt.drawables.values import CharacterView
from vtt.geometry.stage_places import PITCH
from vtt.text.names import unnumbered

_GLOW = 0.2  # of a portrait's width, beyond its rim
_MOST_BADGES = 5


def draw_title(title: str, room: Room) -> QImage:
    """Draw a stage's title, between two rules."""
    unit = room.unit
    theme = room.theme
    rule = 3 * unit
    around = 2 * (rule + 2 * unit)
    font = shrunk(theme.title_font(unit * 2.5), title, room.size.width() - unit - around)
    width = min(width_of(title, font) + around, room.size.width() - unit)

    def paint(painter: QPainter, whole: QRect) -> None:
        theme.paint_plate(painter, whole, unit)
        words = whole.adjusted(around // 2, 0, -around // 2, 0)
        paint_text(painter, words, title, font, theme.text, CENTRE)
        for left in (unit, width - unit - rule):
            line = QRectF(left, whole.height() / 2, rule, max(1, unit / 10))
            painter.fillRect(line, QColor(theme.accent))

    return new_image(width, round(4.2 * unit), paint)


class StageArt:
    """The portraits of the stage in view, as images with their places in the players' picture."""

    def __init__(self) -> None:
        self._portraits: list[tuple[QPoint, QImage]] = []

    def arrange(self, view: PlayersView, to_screen: QTransform, unit: int) -> list[QRect]:
        """Place a view's portraits, and return the parts of the picture that look different now."""
        before = self._parts()
        self._portraits = []
        if view.stage and view.ground:
            theme = THEMES[view.theme]
            for piece in view.pieces:
                if piece.id in view.stage.cast:
                    width = math.ceil(piece.size * view.ground.grid.cell * to_screen.m11())
                    lit = piece.acting if view.turns else piece.id == view.stage.speaker
                    image = _draw_portrait(piece.look, width, lit, unit, theme)
                    middle = to_screen.map(QPointF(*piece.at)).toPoint()
                    half = image.width() // 2
                    self._portraits.append((middle - QPoint(half, half), image))
        return [place for place, _ in before ^ self._parts()]

    def paint(self, painter: QPainter) -> None:
        for corner, image in self._portraits:
            painter.drawImage(corner, image)

    def _parts(self) -> set[tuple[QRect, int]]:
        """Return the place of each portrait, with what tells its image from another."""
        return {(QRect(at, image.size()), image.cacheKey()) for at, image in self._portraits}


@lru_cache(maxsize=256)
def _draw_portrait(look: CharacterView, width: int, lit: bool, unit: int, theme: Theme) -> QImage:
    """Draw a face, in the middle of a square at the image's top, with its name under it."""
    side = round(width * (1 + 2 * _GLOW))
    text = max(1, round(min(width * 0.17, unit * (1.9 if lit else 1.45))))

    def paint(painter: QPainter, whole: QRect) -> None:
        middle = QPointF(side / 2, side / 2)
        _paint_glow(painter, middle, width, QColor(theme.accent if lit else "black"))
        _paint_face(painter, middle, width, look, theme.accent if lit else rim_color(look))
        _paint_conditions(painter, middle, width, look, theme)
        top = QPoint(side // 2, (side + width) // 2 - text // 2)
        _paint_name(painter, top, round(width * PITCH * 0.97), text, look, lit, theme)

    return new_image(side, (side + width) // 2 + max(4 * text, round(width * _GLOW)), paint)


def _paint_face(
    painter: QPainter, middle: QPointF, width: int, look: CharacterView, rim: str
) -> None:
    """Paint a face in a thin rim: a token's spikes and number would be huge here."""
    initialled = replace(look, name="".join(word[0] for word in unnumbered(look.name).split()[:2]))
    face = draw_face(initialled, width, hidden=False)
    brush = QBrush(greyed(face) if look.out and not look.icon else face)
    brush.setTransform(QTransform.fromTranslate(middle.x() - width / 2, middle.y() - width / 2))
    painter.setBrush(brush)
    painter.setPen(QPen(QColor(rim), width / 36))
    painter.drawEllipse(middle, width * 0.49, width * 0.49)


def _paint_glow(painter: QPainter, middle: QPointF, width: int, color: QColor) -> None:
    radius = width * (0.5 + _GLOW)
    glow = QRadialGradient(middle, radius)
    for share, alpha in ((0.68, 200), (0.82, 60), (1, 0)):
        color.setAlpha(alpha)
        glow.setColorAt(share, color)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(glow)
    painter.drawEllipse(middle, radius, radius)


def _paint_conditions(
    painter: QPainter, middle: QPointF, width: int, look: CharacterView, theme: Theme
) -> None:
    """Paint the conditions' icons on the rim, clockwise from near the top."""
    radius = width * 0.115
    for number, badge in enumerate(look.badges[:_MOST_BADGES]):
        at = middle + QTransform().rotate(25 + 27 * number).map(QPointF(0, -0.48 * width))
        painter.setPen(QPen(QColor(theme.accent), radius / 10))
        painter.setBrush(QColor(theme.plate))
        painter.drawEllipse(at, radius, radius)
        place = QRectF(at.x() - 0.7 * radius, at.y() - 0.7 * radius, 1.4 * radius, 1.4 * radius)
        window_theme.icon(badge.icon, theme.text).paint(painter, place.toRect())


def _paint_name(
    painter: QPainter,
    top: QPoint,
    widest: int,
    text: int,
    look: CharacterView,
    lit: bool,
    theme: Theme,
) -> None:
    """Paint a plate with the name, and what the players know of the health. `text` is its size."""
    font = shrunk(theme.font(text, bold=True), look.name, widest - text)
    small = theme.font(text * 0.75)
    has_bar = look.health is not None and not look.out
    words = max(width_of(look.name, font), width_of(look.note, small), 3 * text)
    wide = min(widest, words + round(1.4 * text))
    high = round(text * (1.7 + 0.85 * bool(look.note) + 0.45 * has_bar))
    plate = QRect(top.x() - wide // 2, top.y(), wide, high)
    theme.paint_plate(painter, plate, text, theme.accent if lit else "")
    line = QRect(plate.left() + text // 2, plate.top(), wide - text, round(1.7 * text))
    paint_text(painter, line, look.name, font, theme.muted if look.out else theme.text, CENTRE)
    paint_text(painter, line.translated(0, text), look.note, small, theme.muted, CENTRE)
    if has_bar:
        bar = QRectF(line.left(), plate.bottom() - 0.55 * text, line.width(), 0.28 * text)
        paint_health_bar(painter, bar, look.health or 0, theme)
