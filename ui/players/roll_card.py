"""The card of the latest roll: its dice, large, with their sum and what came of it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QRadialGradient

from ui.kit import theme
from ui.players.fate_rows import ROW_HEIGHT, fate_painter, fitted
from ui.players.plates import Room, new_image
from ui.render.dice_art import IVORY, DiceGrid, paint_dice
from ui.render.themes import Theme
from vtt.drawables.dice import ThrowView
from vtt.drawables.players import PublicRoll

_USUAL_WIDTH = 16  # text heights
WIDEST = 20  # with an area's victims
_MOST_THROWS = 4
_MOST_LINES = 7
_WRAPPED = int(Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignHCenter)
# A hit is good news for one side only, so it is not green. A miss has no colour.
_TONES = {"hit": theme.ACCENT, "success": theme.GOOD, "failure": theme.BAD, "critical": theme.GLOW}


class _Row(NamedTuple):
    """A strip of the card, which paints itself from the top left corner."""

    height: float
    paint: Callable[[QPainter], None]


def draw_roll(roll: PublicRoll, room: Room) -> QImage:
    """Draw a roll's card. Where all of it would be too tall, later dice and earlier lines go."""
    unit = room.unit
    margin = round(unit * 0.7)
    whole_width = (WIDEST if roll.fates else _USUAL_WIDTH) * unit
    width = whole_width - 2 * margin
    tallest = room.size.height() - 12 * unit  # the turn order and the heroes take the rest
    for fewer in range(_MOST_LINES):
        most_throws = max(1, _MOST_THROWS - fewer)
        rows = _rows(roll, room.theme, unit, width, most_throws, _MOST_LINES - fewer)
        height = round(sum(row.height for row in rows)) + 2 * margin
        if height + len(roll.fates) * ROW_HEIGHT * unit <= tallest:
            break
    if roll.fates:
        fates = fitted(roll.fates, max(2, int((tallest - height) / ROW_HEIGHT / unit)))
        rows.append(
            _Row(len(fates) * ROW_HEIGHT * unit, fate_painter(fates, room.theme, unit, width))
        )
        height += round(rows[-1].height)

    def paint(painter: QPainter, whole: QRect) -> None:
        room.theme.paint_plate(painter, whole, unit, _TONES.get(roll.tone, ""))
        painter.translate(margin, margin)
        for row in rows:
            row.paint(painter)
            painter.translate(0, row.height)

    return new_image(whole_width, height, paint)


def _rows(
    roll: PublicRoll, look: Theme, unit: int, width: int, most_throws: int, most_lines: int
) -> list[_Row]:
    rows = [_text(look, roll.title, unit * 1.25, look.text, width, bold=True)]
    throws = roll.throws[:most_throws]
    for place, throw in enumerate(throws):
        if place == 0 and len(throws) < _MOST_THROWS and len(roll.fates) < 5:
            rows += _large_throw(throw, look, unit, width, roll.tone == "critical")
        else:
            rows.append(_small_throw(throw, look, unit, width))
    if left_out := len(roll.throws) - len(throws):
        rows.append(_text(look, f"and {left_out} more", unit * 0.9, look.muted, width))
    verdict = _words_of(roll.verdict)
    said = [each for each in enumerate(roll.lines) if not _words_of(each[1]) <= verdict]
    if len(said) > most_lines:
        said = [each for each in said if each[0] in roll.outcomes or not roll.outcomes]
    size = 4 if len(roll.verdict) <= 5 and not roll.lines else 2.2
    rows.append(
        _text(
            look,
            roll.verdict,
            unit * size,
            _TONES.get(roll.tone, look.text),
            width,
            bold=True,
            shrinks=True,
        )
    )
    for at, line in said[-most_lines:]:
        is_outcome = at in roll.outcomes
        color = look.text if is_outcome else look.muted
        line = re.sub(r" (?=\d+$)", "\N{NO-BREAK SPACE}", line)  # no number stands alone on a line
        rows.append(_text(look, line, unit * (1.1 if is_outcome else 0.95), color, width))
    return rows


def _large_throw(
    throw: ThrowView, look: Theme, unit: int, width: int, critical: bool
) -> Sequence[_Row]:
    grid = DiceGrid.fitted(len(throw.dice), QSizeF(width, 9 * unit), 8.5 * unit, 1.8 * unit)

    def paint(painter: QPainter) -> None:
        if critical:
            _paint_glow(painter, QPointF(width, grid.height) / 2, width / 2)
        corner = QPointF((width - grid.width) / 2, 0)
        paint_dice(painter, corner, grid, throw.dice, theme.GLOW if critical else IVORY)

    return (
        _text(look, throw.heading, unit * 0.95, look.muted, width),
        _Row(grid.height + unit / 4, paint),
        _text(look, _sum_of(throw), unit * 1.2, look.text, width),
    )


def _small_throw(throw: ThrowView, look: Theme, unit: int, width: int) -> _Row:
    """Return a strip with the dice at the left, and their words beside them."""
    grid = DiceGrid.fitted(
        len(throw.dice), QSizeF(width * 0.45, 3.6 * unit), 3.4 * unit, 1.5 * unit
    )
    left = round(grid.width + unit / 3)
    words = (
        _text(look, throw.heading, unit * 0.95, look.muted, width - left),
        _text(look, _sum_of(throw), unit, look.text, width - left),
    )
    words_height = sum(row.height for row in words)
    height = max(grid.height, words_height) + unit / 4

    def paint(painter: QPainter) -> None:
        paint_dice(painter, QPointF(0, (height - grid.height) / 2), grid, throw.dice)
        painter.save()
        painter.translate(left, (height - words_height) / 2)
        for row in words:
            row.paint(painter)
            painter.translate(0, row.height)
        painter.restore()

    return _Row(height, paint)


def _words_of(text: str) -> set[str]:
    """Return the words by which a line may say more than the verdict does."""
    words = set(re.findall(r"\w+", text.casefold())) - {"a", "damage"}
    return {re.sub(r"e?s+(es)?$", "", word) for word in words}  # "misses" says what "miss" does


def _sum_of(throw: ThrowView) -> str:
    """Return a throw's sum, unless it only repeats its one kept die."""
    if [str(die.face) for die in throw.dice if die.kept] == [throw.sum]:
        return ""
    return throw.sum


def _text(
    look: Theme,
    text: str,
    size: float,
    color: str,
    width: int,
    bold: bool = False,
    shrinks: bool = False,
) -> _Row:
    """Return centred text of up to three lines. One that `shrinks` first tries to be one line."""
    font = look.font(size, bold)
    if shrinks and (needed := QFontMetrics(font).horizontalAdvance(text)) > width:
        font = look.font(size * max(0.7, 0.96 * width / needed), bold)
    metrics = QFontMetrics(font)
    text = re.sub(r" (?=\d+$)", "\N{NO-BREAK SPACE}", text)  # a number never stands alone on a line
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, round(2.6 * width))
    box = QRect(0, 0, width, metrics.boundingRect(0, 0, width, 0, _WRAPPED, shown).height())

    def paint(painter: QPainter) -> None:
        painter.setFont(font)
        painter.setPen(QColor(color))
        painter.drawText(box, _WRAPPED, shown)

    return _Row(box.height() + size / 6 if text else 0, paint)


def _paint_glow(painter: QPainter, middle: QPointF, radius: float) -> None:
    glow = QRadialGradient(middle, radius)
    glow.setColorAt(0.3, QColor(240, 169, 59, 130))
    glow.setColorAt(1, QColor(240, 169, 59, 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(glow)
    painter.drawEllipse(middle, radius, radius)
