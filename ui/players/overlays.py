"""What is drawn over the players' map. Each is a small upright image, to be turned to any side."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPen

from ui.kit import theme
from ui.kit.cards import CENTRE, RIGHT, paint_health, paint_text
from ui.kit.note_document import NoteDocument
from ui.kit.ticks import Ticks
from ui.render.token_art import face_pixmap
from vtt.drawables.players import Exhibit, Hero, PublicRoll, SharedView, TurnOrderView, TurnRow
from vtt.drawables.values import CharacterView


def unit_of(size: QSize) -> int:
    """Return the height of text that can be read from across a table, on a screen of that size."""
    return max(12, min(size.width(), size.height()) // 46)


def draw_turns(turns: TurnOrderView, room: QSize) -> QImage:
    """Draw the round and as much of the turn order as fits, from just before who is acting."""
    unit = unit_of(room)
    gap = unit // 3
    height = unit * 3
    head = unit * 2
    fits = max(1, (room.height() - head - 7 * unit) // (height + gap))
    acting = next((place for place, row in enumerate(turns.rows) if row.acting), 0)
    first = max(0, min(acting - 1, len(turns.rows) - fits))
    rows = turns.rows[first : first + fits]

    def paint(painter: QPainter, whole: QRect) -> None:
        """Draw the heading, and a card for each row beneath it."""
        card = QRect(0, 0, whole.width(), head)
        _paint_plate(painter, card, unit)
        title = f"Round {turns.round}"
        if turns.phase:
            title += f" · phase {turns.phase}"
        paint_text(
            painter, card.adjusted(unit // 2, 0, 0, 0), title, theme.font(unit, True), theme.TEXT
        )
        for row in rows:
            card = QRect(0, card.bottom() + 1 + gap, card.width(), height)
            _paint_turn_row(painter, card, unit, row, turns)

    return _new_image(unit * 13, head + len(rows) * (height + gap), paint)


def _paint_turn_row(
    painter: QPainter, card: QRect, unit: int, row: TurnRow, turns: TurnOrderView
) -> None:
    tag = ""
    outline = ""
    color = theme.FAINT if row.look.out else theme.TEXT
    if row.acting:
        tag = "now"
        outline = theme.ACCENT
        color = theme.ACCENT
    elif row.next:
        tag = "next"
        outline = theme.FAINT
    _paint_plate(painter, card, unit, outline)
    words = _paint_face(painter, card, unit, row.look)
    top = QRect(words.left(), card.top() + unit // 4, words.width(), round(unit * 1.3))
    small = theme.font(unit * 0.85)
    taken = paint_text(painter, top, tag, small, theme.ACCENT if row.acting else theme.MUTED, RIGHT)
    paint_text(
        painter, top.adjusted(0, 0, -taken - 4, 0), row.look.name, theme.font(unit, True), color
    )
    below = top.translated(0, round(unit * 1.05))
    status = ", ".join(filter(None, [row.look.note, *(badge.label for badge in row.look.badges)]))
    to_come = row.card or " · ".join(
        str(phase) for phase in row.phases if phase <= turns.phase and not row.look.out
    )
    taken = paint_text(painter, below, to_come, theme.font(unit * 0.85, True), theme.TEXT, RIGHT)
    paint_text(painter, below.adjusted(0, 0, -taken - 4, 0), status, small, theme.MUTED)
    if row.look.health is not None:
        paint_health(
            painter,
            QRectF(words.left(), card.bottom() - unit * 0.5, words.width(), unit / 4),
            row.look.health,
        )


def draw_party(heroes: Sequence[Hero], room: QSize) -> QImage:
    """Draw a card for each hero, in as many rows as that takes."""
    unit = unit_of(room)
    across = max(1, min(len(heroes), (room.width() - unit) // (10 * unit)))
    gap = unit // 3
    height = round(unit * (4.2 if any(hero.resources for hero in heroes) else 3.3))
    width = min(16 * unit, (room.width() - unit) // across - gap)

    def paint(painter: QPainter, whole: QRect) -> None:
        for place, hero in enumerate(heroes):
            down, over = divmod(place, across)
            card = QRect(over * (width + gap), down * (height + gap), width, height)
            _paint_hero(painter, card, unit, hero)

    rows = math.ceil(len(heroes) / across)
    return _new_image(across * (width + gap) - gap, rows * (height + gap) - gap, paint)


def _paint_hero(painter: QPainter, card: QRect, unit: int, hero: Hero) -> None:
    _paint_plate(painter, card, unit)
    words = _paint_face(painter, card, unit, hero.look)
    line = QRect(words.left(), card.top() + unit // 4, words.width(), round(unit * 1.3))
    font = theme.font(unit * 0.9, True)
    taken = paint_text(painter, line, hero.hit_points, font, theme.TEXT, RIGHT)
    name_place = line.adjusted(0, 0, -taken - 4, 0)
    paint_text(painter, name_place, hero.look.name, theme.font(unit, True), theme.TEXT)
    bar = QRectF(line.left(), line.bottom() + 2, line.width(), unit / 3)
    if hero.look.health is not None:
        paint_health(painter, bar, hero.look.health)
    conditions = ", ".join(
        f"{badge.label} {badge.rounds}" if badge.rounds else badge.label
        for badge in hero.look.badges
    )
    details = [(" · ".join(hero.resources), theme.MUTED), (conditions, theme.ACCENT)]
    for number, (text, color) in enumerate(each for each in details if each[0]):
        place = line.translated(0, round(unit * (1.65 + 0.9 * number)))
        paint_text(painter, place, text, theme.font(unit * 0.85), color)


def draw_shared(shared: SharedView, room: QSize) -> QImage:
    """Draw the shared sheet's name, and as many of its numbers as fit."""
    unit = unit_of(room)
    height = 2 * unit
    numbers = shared.numbers[: max(1, (room.height() - 9 * unit) // height)]

    def paint(painter: QPainter, whole: QRect) -> None:
        _paint_plate(painter, whole, unit)
        line = QRect(unit // 2, unit // 4, whole.width() - unit, height)
        bold = theme.font(unit, True)
        paint_text(painter, line, shared.name, bold, theme.ACCENT)
        for number in numbers:
            line.translate(0, height)
            taken = float(paint_text(painter, line, number.text, bold, theme.TEXT, RIGHT))
            if number.style:
                ticks = Ticks(number.style, number.filled, number.most)
                high = unit * (1.7 if number.style == "clock" else 0.8)
                wide = min(ticks.width(high), 7 * unit)
                taken = max(taken, 2 * unit) + unit / 3 + wide
                top = line.top() + (height - high) / 2
                ticks.paint(painter, QRectF(line.right() - taken, top, wide, high))
            label = line.adjusted(0, 0, -round(taken) - unit // 3, 0)
            paint_text(painter, label, number.label, theme.font(unit), theme.TEXT)

    return _new_image(16 * unit, (len(numbers) + 1) * height + unit // 2, paint)


def draw_roll(roll: PublicRoll, room: QSize) -> QImage:
    """Draw a roll's title and lines, with what came of it in bold."""
    unit = unit_of(room)
    wrap = int(Qt.TextFlag.TextWordWrap)
    said = list(enumerate(roll.lines))
    outcomes = roll.outcomes or {len(said) - 1}
    if len(said) > 7:  # the dice would hide what came of them
        said = [each for each in said if each[0] in outcomes or not roll.outcomes][-7:]
    lines = [(roll.title, theme.font(unit * 1.1, True), theme.TEXT)]
    lines += [
        (line, theme.font(unit, at in outcomes), theme.ACCENT if at in outcomes else theme.MUTED)
        for at, line in said
    ]
    most = QRect(0, 0, room.width() // 2 - 2 * unit, round(unit * 2.6))  # two rows of a line
    boxes = [QFontMetrics(font).boundingRect(most, wrap, text) & most for text, font, _ in lines]
    steps = [box.height() + unit // 4 for box in boxes]

    def paint(painter: QPainter, whole: QRect) -> None:
        _paint_plate(painter, whole, unit)
        painter.translate(unit, unit * 0.6)
        for (text, font, color), step in zip(lines, steps, strict=True):
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(most, wrap, text)
            painter.translate(0, step)

    return _new_image(max(box.width() for box in boxes) + 2 * unit, sum(steps) + unit, paint)


def draw_ask(ask: str, room: QSize) -> QImage:
    """Draw the roll that is waited for."""
    unit = unit_of(room)
    font = theme.font(unit * 1.5, True)

    def paint(painter: QPainter, whole: QRect) -> None:
        _paint_plate(painter, whole, unit, theme.ACCENT)
        paint_text(painter, whole.adjusted(unit, 0, -unit, 0), ask, font, theme.TEXT, CENTRE)

    return _new_image(
        min(QFontMetrics(font).horizontalAdvance(ask) + 3 * unit, room.width() * 2 // 3),
        3 * unit,
        paint,
    )


def _draw_note(exhibit: Exhibit, room: QSize) -> QImage:
    """Draw a note in the largest type that fits."""
    unit = unit_of(room)
    for size in (1.5, 1.25, 1, 0.8, 0.65, 0.5):
        wide = round(room.width() * min(0.9, 0.75 / size)) - 2 * unit
        page = NoteDocument(theme.font(unit * size))
        most = QSize(wide, round(room.height() * 0.4 * size))
        page.write(exhibit.words, dict(exhibit.pictures), most)
        page.setTextWidth(wide)
        if page.size().height() <= room.height() - 3 * unit:
            break

    def paint(painter: QPainter, whole: QRect) -> None:
        _paint_plate(painter, whole, unit)
        painter.translate(unit, unit)
        page.paint(painter)

    high = min(room.height(), round(page.size().height()) + 2 * unit)
    return _new_image(round(page.idealWidth()) + 2 * unit, high, paint)


def draw_exhibit(exhibit: Exhibit, room: QSize) -> QImage:
    """Draw a note, or a picture with its caption."""
    if exhibit.words:
        return _draw_note(exhibit, room)
    unit = unit_of(room)
    picture = QImage.fromData(exhibit.picture)
    most = (room * 0.8).boundedTo(picture.size() * 3)
    picture = picture.scaled(
        most, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    edge = unit // 2
    foot = 3 * unit if exhibit.caption else 0

    def paint(painter: QPainter, whole: QRect) -> None:
        _paint_plate(painter, whole, unit)
        painter.drawImage(edge, edge, picture)
        below = QRect(edge, edge + picture.height(), picture.width(), foot + edge)
        paint_text(
            painter, below, exhibit.caption, theme.font(unit * 1.5, True), theme.TEXT, CENTRE
        )

    return _new_image(picture.width() + 2 * edge, picture.height() + 2 * edge + foot, paint)


def draw_interval(exhibit: Exhibit, room: QSize) -> QImage:
    picture = QImage.fromData(exhibit.picture)
    return picture.scaled(
        room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )


def _new_image(width: int, height: int, paint: Callable[[QPainter, QRect], None]) -> QImage:
    """Return a clear image of that size, once `paint` has drawn on it."""
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter, image.rect())
    return image


def _paint_plate(painter: QPainter, rect: QRect, unit: int, outline: str = "") -> None:
    painter.setPen(QPen(QColor(outline), 2) if outline else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.INK))
    painter.drawRoundedRect(QRectF(rect).adjusted(1, 1, -1, -1), unit / 2, unit / 2)


def _paint_face(painter: QPainter, card: QRect, unit: int, look: CharacterView) -> QRect:
    """Draw a character's face at the left of a card, and return the room beside it."""
    painter.drawPixmap(
        QPointF(card.left() + unit // 2, card.center().y() - unit + 1),
        face_pixmap(look, 2 * unit, 1),
    )
    return card.adjusted(3 * unit, 0, -unit // 2, 0)
