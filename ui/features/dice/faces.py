"""The tray's dice: the icons of its buttons, and the last roll."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from rules.actions.log_lines import LoggedDie
from rules.dice.roll import write_face
from ui.kit import theme
from ui.kit.cards import RIGHT, paint_text
from ui.kit.widgets import tip
from ui.render.dice_art import DiceGrid, paint_dice, paint_die
from vtt.drawables.dice import die_views

_HEIGHT = 52
_OUTCOMES = {"Success": theme.GOOD, "Failure": theme.BAD}


def die_icon(sides: int, ratio: float) -> QIcon:
    pixmap = QPixmap(round(28 * ratio), round(28 * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        text = "%" if sides == 100 else str(sides)
        paint_die(painter, QRectF(1, 1, 26, 26), sides, text, "#565f73")
    return QIcon(pixmap)


class Faces(QWidget):
    """The dice of the last roll, with its total or outcome, and under that its sum."""

    def __init__(self) -> None:
        super().__init__()
        self.dice: Sequence[LoggedDie] = ()
        self.total = ""
        self.sum = ""
        self._stale = False
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Last roll")

    def show_roll(
        self,
        dice: Sequence[LoggedDie],
        total: str,
        working: str,
        summed: str = "",
        stale: bool = False,
    ) -> None:
        """Show a roll. `stale` dims it, for when the line above now holds another."""
        self.dice = dice
        self.total = total
        self.sum = "" if summed == total else summed
        self._stale = stale
        self.setToolTip(tip(working))
        faces = ", ".join(write_face(die.face, die.exploded, die.kept) for die in dice)
        self.setAccessibleDescription(f"{faces}; total {total}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(0.35 if self._stale else 1)
            small = theme.font(12)
            foot = QFontMetrics(small).height() if self.sum else 0
            font = theme.font(28 if len(self.total) < 7 else 20, bold=True)
            color = _OUTCOMES.get(self.total, theme.ACCENT)
            above = self.rect().adjusted(0, 0, 0, -foot)
            below = QRect(self.width() // 3, above.height(), self.width() * 2 // 3, foot)
            taken = max(
                paint_text(painter, above, self.total, font, color, RIGHT),
                paint_text(painter, below, self.sum, small, theme.MUTED, RIGHT),
            )
            room = QSizeF(self.width() - 8 - taken, _HEIGHT)
            grid = DiceGrid.fitted(len(self.dice), room, _HEIGHT, _HEIGHT / 2)
            paint_dice(painter, QPointF(0, (_HEIGHT - grid.height) / 2), grid, die_views(self.dice))
