"""Rows of tiles or buttons that never cut their text."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

_GAP = 4


class FittedRows(QWidget):
    """Widgets in rows of at most `columns`, equally wide where their texts allow it.

    One that needs more takes it from the others in its row. A row that cannot hold them wraps.
    With `saves_rows`, it has one column more where that makes it a row shorter.
    """

    def __init__(self, columns: int, saves_rows: bool = False) -> None:
        super().__init__()
        self._column_counts = (columns, columns + 1) if saves_rows else (columns,)
        self._needs: dict[QWidget, int] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def arrange(self, needs: Mapping[QWidget, int]) -> None:
        """Lay out these children in order, each with the width that it needs. Hide the others."""
        for widget in self._needs.keys() - needs.keys():
            widget.hide()
        self._needs = dict(needs)
        self._place()
        for widget in needs:
            widget.show()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        heights = [_height_of(widgets) for widgets in self._fewest_rows(width)[1]]
        return sum(heights) + _GAP * max(0, len(heights) - 1)

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(10_000))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        for widget, place in self._places(self.width()).items():
            widget.setGeometry(place)

    def _places(self, width: int) -> dict[QWidget, QRect]:
        places = {}
        top = 0
        columns, rows = self._fewest_rows(width)
        for widgets in rows:
            height = _height_of(widgets)
            needs = [min(width, self._needs[widget]) for widget in widgets]
            left = 0
            for widget, share in zip(widgets, _shares(needs, columns, width), strict=True):
                places[widget] = QRect(left, top, share, height)
                left += share + _GAP
            top += height + _GAP
        return places

    def _fewest_rows(self, width: int) -> tuple[int, list[list[QWidget]]]:
        """Return the number of columns that makes the fewest rows, and those rows."""
        choices = [(count, self._rows(count, width)) for count in self._column_counts]
        return min(choices, key=lambda choice: len(choice[1]))

    def _rows(self, columns: int, width: int) -> list[list[QWidget]]:
        rows: list[list[QWidget]] = []
        used = 0
        for widget, need in self._needs.items():
            if not rows or len(rows[-1]) == columns or used + need > width:
                rows.append([])
                used = 0
            rows[-1].append(widget)
            used += need + _GAP
        return rows


def _height_of(row: Sequence[QWidget]) -> int:
    return max(widget.sizeHint().height() for widget in row)


def _shares(needs: Sequence[int], columns: int, width: int) -> list[int]:
    """Return a row's widths: a column's each, made narrower for the sake of any wide one."""
    room = width - _GAP * (len(needs) - 1)
    usual = (width - _GAP * (columns - 1)) // columns
    while usual > 0 and sum(max(usual, need) for need in needs) > room:
        usual -= 1
    return [max(usual, need) for need in needs]
