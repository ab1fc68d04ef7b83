"""The heroes' bar: a card for each, with a face, hit points, conditions and resources."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from ui.kit import theme as window_theme
from ui.kit.cards import RIGHT, paint_text
from ui.players.plates import Room, new_image, paint_health_bar, shrunk, width_of
from ui.render.token_art import face_pixmap
from vtt.drawables.players import Hero
from vtt.drawables.values import Badge

_WIDEST = 17.7  # units
_NARROWEST = 12


def draw_party(heroes: Sequence[Hero], room: Room) -> QImage:
    """Draw a card for each hero, in as many even rows as that takes."""
    unit = room.unit
    gap = unit // 2
    spare = room.size.width() - unit + gap
    rows = math.ceil(len(heroes) / max(1, spare // (_NARROWEST * unit + gap)))
    across = math.ceil(len(heroes) / rows)
    width = min(round(_WIDEST * unit), spare // across - gap)
    # It has one height whatever conditions come and go, or the map would jump.
    height = round(unit * (6.1 if any(hero.resources for hero in heroes) else 5))

    def paint(painter: QPainter, whole: QRect) -> None:
        for place, hero in enumerate(heroes):
            down, over = divmod(place, across)
            card = _draw_hero(hero, QSize(width, height), room)
            painter.drawImage(over * (width + gap), down * (height + gap), card)

    return new_image(across * (width + gap) - gap, rows * (height + gap) - gap, paint)


@lru_cache(maxsize=16)
def _draw_hero(hero: Hero, size: QSize, room: Room) -> QImage:
    """Draw one hero's card. A turn or a wound changes few of them, so the rest are kept."""
    return new_image(size.width(), size.height(), partial(_paint_hero, room=room, hero=hero))


def _paint_hero(painter: QPainter, card: QRect, room: Room, hero: Hero) -> None:
    unit = room.unit
    theme = room.theme
    look = hero.look
    theme.paint_plate(painter, card, unit, theme.accent if hero.acting else "")
    face = min(round(3.8 * unit), round(card.width() * 0.23))
    edge = round(0.55 * unit)
    painter.drawPixmap(
        card.left() + edge, card.center().y() - face // 2, face_pixmap(look, face, 1)
    )

    details = bool(hero.resources) + bool(look.badges)
    needed = unit * (1.9 + 0.75 * (look.health is not None) + 1.25 * details)
    left = card.left() + face + 2 * edge
    top = round(card.center().y() - needed / 2 - 0.1 * unit)
    line = QRect(left, top, card.right() - edge - left - unit // 5, round(1.9 * unit))
    _paint_name(painter, line, room, hero)
    line = QRect(line.left(), line.bottom(), line.width(), round(1.25 * unit))
    if look.health is not None:
        bar = QRectF(line.left(), line.top() + 0.05 * unit, line.width(), 0.6 * unit)
        paint_health_bar(painter, bar, look.health, theme)
        line.translate(0, round(0.85 * unit))
    if look.badges:
        _paint_conditions(painter, line, room, look.badges)
        line.translate(0, line.height())
    resources = " · ".join(hero.resources)
    font = shrunk(theme.font(unit * 1.08), resources, line.width())
    paint_text(painter, line, resources, font, theme.muted)


def _paint_name(painter: QPainter, line: QRect, room: Room, hero: Hero) -> None:
    """Paint the name and the hit points. A name with no room is shortened to its first word."""
    theme = room.theme
    color = theme.muted if hero.look.out else theme.text
    numbers = shrunk(theme.font(room.unit * 1.35), hero.hit_points, line.width() * 0.42)
    taken = paint_text(painter, line, hero.hit_points, numbers, color, RIGHT)
    place = line.adjusted(0, 0, -taken - room.unit // 3, 0)
    for name in (hero.look.name, *hero.look.name.split()[:1]):
        font = shrunk(theme.font(room.unit * 1.45, bold=True), name, place.width())
        if width_of(name, font) <= place.width():
            break
    paint_text(painter, place, name, font, color)


def _paint_conditions(painter: QPainter, line: QRect, room: Room, badges: Sequence[Badge]) -> None:
    """Paint each condition's icon, with its name if there is room for them all."""
    font = room.theme.font(room.unit, bold=True)
    icon = round(1.15 * room.unit)
    gap = room.unit // 4
    rounds = [str(badge.rounds or "") for badge in badges]
    labels = [f"{badge.label} {left}".strip() for badge, left in zip(badges, rounds, strict=True)]
    needed = sum(icon + 2 * gap + width_of(label, font) for label in labels)
    if needed > line.width() and len(badges) > 1:
        labels = rounds
    rest = QRect(line)
    for badge, label in zip(badges, labels, strict=True):
        if rest.width() < icon:
            break
        place = QRect(rest.left(), rest.center().y() - icon // 2, icon, icon)
        window_theme.icon(badge.icon, room.theme.accent).paint(painter, place)
        rest.setLeft(place.right() + gap)
        rest.setLeft(rest.left() + paint_text(painter, rest, label, font, room.theme.accent) + gap)
