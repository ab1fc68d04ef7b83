"""The turn order as a strip: the round, whoever is acting, and those who come after."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QFont, QImage, QPainter

from ui.kit.cards import CENTRE, paint_text
from ui.players.plates import Room, new_image, paint_health_bar, shrunk, width_of
from ui.render.token_art import face_pixmap
from vtt.drawables.players import TurnOrderView, TurnRow

_CARDS_KEPT = 48  # a new turn moves them all along, but alters only two or three
# In units:
_HEIGHT = 3.9
_FACE = 2.9
_EDGE = 0.5
_WIDEST_WORDS = 9
_WIDEST_ACTING_WORDS = 18
_MORE = 3.4  # the width of the card that counts those who do not fit


@dataclass(frozen=True)
class _Card:
    """One row of the order, with the words and the width that it gets."""

    row: TurnRow
    font: QFont
    detail: str
    width: int


def draw_turns(turns: TurnOrderView, room: Room) -> QImage:
    """Draw the round and as much of the order as fits.

    An order that is too long starts with whoever is acting, and goes on round its end.
    """
    unit = room.unit
    gap = unit // 2
    height = round(_HEIGHT * unit)
    title = f"Round {turns.round}"
    title_font = room.theme.title_font(unit * 1.4)
    head = width_of(title, title_font) + 2 * unit
    spare = room.size.width() - unit - head
    cards = _cards_within(turns.rows, spare, turns.phase, room)
    if len(cards) < len(turns.rows):
        acting = next((at for at, row in enumerate(turns.rows) if row.acting), 0)
        rows = (*turns.rows[acting:], *turns.rows[:acting])
        cards = _cards_within(rows, spare - gap - round(_MORE * unit), turns.phase, room)
    left_out = len(turns.rows) - len(cards)
    more = gap + round(_MORE * unit) if left_out else 0

    def paint(painter: QPainter, whole: QRect) -> None:
        theme = room.theme
        place = QRect(0, 0, head, height)
        theme.paint_plate(painter, place, unit)
        upper = place.adjusted(0, 0, 0, -round(1.3 * unit) if turns.phase else 0)
        paint_text(painter, upper, title, title_font, theme.accent, CENTRE)
        if turns.phase:
            lower = place.adjusted(0, round(1.7 * unit), 0, 0)
            font = theme.font(unit * 1.1, bold=True)
            paint_text(painter, lower, f"Phase {turns.phase}", font, theme.text, CENTRE)
        for card in cards:
            place = QRect(place.right() + 1 + gap, 0, card.width, height)
            painter.drawImage(place.topLeft(), _draw_card(card, room))
        if left_out:
            place = QRect(place.right() + 1 + gap, 0, more - gap, height)
            theme.paint_plate(painter, place, unit)
            font = theme.font(unit * 1.15, bold=True)
            paint_text(painter, place, f"+{left_out}", font, theme.muted, CENTRE)

    return new_image(head + sum(gap + card.width for card in cards) + more, height, paint)


def _cards_within(rows: Sequence[TurnRow], width: int, phase: int, room: Room) -> list[_Card]:
    """Return the cards of as many of the first rows as fit, and of one at least."""
    cards: list[_Card] = []
    for row in rows:
        card = _card_of(row, phase, room)
        width -= room.unit // 2 + card.width
        if cards and width < 0:
            break
        cards.append(card)
    return cards


@lru_cache(maxsize=_CARDS_KEPT)
def _card_of(row: TurnRow, phase: int, room: Room) -> _Card:
    unit = room.unit
    look = row.look
    to_come = " · ".join(str(each) for each in row.phases if each <= phase and not look.out)
    parts = ("next" if row.next else "", row.card or to_come, look.note)
    detail = ", ".join(filter(None, [*parts, *(badge.label for badge in look.badges)]))
    widest = unit * (_WIDEST_ACTING_WORDS if row.acting else _WIDEST_WORDS)
    font = room.theme.font(unit * (1.5 if row.acting else 1.2), bold=True)
    font = shrunk(font, look.name, widest)
    words = max(width_of(look.name, font), width_of(detail, room.theme.font(unit)), 3 * unit)
    return _Card(row, font, detail, min(words, widest) + round((_FACE + 3.6 * _EDGE) * unit))


@lru_cache(maxsize=_CARDS_KEPT)
def _draw_card(card: _Card, room: Room) -> QImage:
    height = round(_HEIGHT * room.unit)
    return new_image(card.width, height, partial(_paint_card, card=card, room=room))


def _paint_card(painter: QPainter, place: QRect, card: _Card, room: Room) -> None:
    unit = room.unit
    theme = room.theme
    row = card.row
    theme.paint_plate(painter, place, unit, theme.accent if row.acting else "")
    face = round(_FACE * unit)
    edge = round(_EDGE * unit)
    painter.drawPixmap(place.left() + edge, edge, face_pixmap(row.look, face, 1))
    words = place.adjusted(face + 2 * edge, 0, -edge, 0)
    if row.look.health is not None and row.look.side != "party":  # theirs is in the heroes' bar
        bar = QRectF(words.left(), place.bottom() - 0.65 * unit, words.width(), 0.3 * unit)
        paint_health_bar(painter, bar, row.look.health, theme)
        words.translate(0, -unit // 4)
    color = theme.muted if row.look.out else theme.text
    upper = words.adjusted(0, 0, 0, -round(1.2 * unit) if card.detail else 0)
    paint_text(painter, upper, row.look.name, card.font, theme.accent if row.acting else color)
    lower = words.adjusted(0, round(1.65 * unit), 0, 0)
    paint_text(painter, lower, card.detail, theme.font(unit), theme.muted)
