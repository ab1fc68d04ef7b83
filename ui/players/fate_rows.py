"""The part of a roll's card that says how each of an area's victims fared."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from ui.kit import theme
from ui.render.themes import Theme
from vtt.drawables.players import FateView
from vtt.text.names import group_name, unnumbered

ROW_HEIGHT = 1.9  # text heights
_TEXT = 1.3
_SMALLEST_SHARE = 0.75  # of its size, to which a name shrinks before it is cut
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def fitted(fates: Sequence[FateView], most: int) -> list[FateView]:
    """Return at most so many rows. If there are too many, those who fared alike share one."""
    if len(fates) <= most:
        return list(fates)
    alike: dict[FateView, list[str]] = {}
    for fate in fates:
        alike.setdefault(replace(fate, name=unnumbered(fate.name)), []).append(fate.name)
    rows = [
        (replace(fate, name=f"{len(names)} {group_name(names)}" if names[1:] else names[0]), names)
        for fate, names in alike.items()
    ]
    if len(rows) <= most:
        return [fate for fate, _ in rows]
    left_out = sum(len(names) for _, names in rows[most - 1 :])
    return [*(fate for fate, _ in rows[: most - 1]), FateView(f"and {left_out} more")]


def fate_painter(
    fates: Sequence[FateView], look: Theme, unit: int, width: int
) -> Callable[[QPainter], None]:
    """Return what paints a row for each: name, test, damage and conditions, in columns."""
    font = look.font(unit * _TEXT, False)
    bold = look.font(unit * _TEXT, True)
    gap = unit * 0.6

    def column(texts: Sequence[str]) -> float:
        widest = max(map(QFontMetricsF(bold).horizontalAdvance, texts))
        return widest + gap if widest else 0

    states = min(column([each.state for each in fates]), width * 0.36)
    damage = column([each.damage for each in fates])
    verdicts = min(column([each.verdict for each in fates]), width * 0.3)
    names = width - verdicts - damage - states
    height = unit * ROW_HEIGHT

    def write(painter: QPainter, box: QRectF, text: str, color: str, strong: bool = False) -> None:
        needed = QFontMetricsF(bold if strong else font).horizontalAdvance(text)
        share = max(_SMALLEST_SHARE, min(1, 0.98 * box.width() / max(1, needed)))
        painter.setFont(look.font(unit * _TEXT * share, strong))
        painter.setPen(QColor(color))
        # A copy's number is at the end of its name.
        metrics = QFontMetricsF(painter.font())
        shown = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width() + 1)
        painter.drawText(box, _RIGHT if strong else _LEFT, shown)

    def paint(painter: QPainter) -> None:
        for place, fate in enumerate(fates):
            top = place * height
            if place % 2 == 0:
                stripe = QRectF(-unit / 3, top, width + 2 * unit / 3, height)
                painter.fillRect(stripe, QColor(128, 128, 128, 36))
            write(painter, QRectF(0, top, names, height), fate.name, look.text)
            tone = theme.GOOD if fate.escapes else theme.BAD
            write(painter, QRectF(names, top, verdicts, height), fate.verdict, tone, strong=True)
            box = QRectF(names + verdicts, top, damage, height)
            write(painter, box, fate.damage, look.text, strong=True)
            box = QRectF(width - states + gap, top, states - gap, height)
            write(painter, box, fate.state, theme.ACCENT)

    return paint
