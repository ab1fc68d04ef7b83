"""Tab within one panel, in the order in which it is read."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

_LINE = 12  # pixels, within which widgets count as being side by side


def focus_next_within(panel: QWidget, forward: bool) -> bool:
    """Move the focus on, from top to bottom and round again. Return whether there was a stop."""

    def reading_order(widget: QWidget) -> tuple[int, int]:
        line = widget.mapTo(panel, widget.rect().center()).y() // _LINE
        return line, widget.mapTo(panel, QPoint()).x()

    stops = [widget for widget in panel.findChildren(QWidget) if _is_tab_stop(widget)]
    stops.sort(key=reading_order, reverse=not forward)
    place = next((i for i, widget in enumerate(stops) if widget.hasFocus()), -1)
    if stops:
        stops[(place + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
    return bool(stops)


def tab_after(first: QWidget, panel: QWidget) -> None:
    """Have Tab go from `first` through a panel that was made late, which Qt would put last."""
    own = filter(panel.isAncestorOf, panel.findChildren(QWidget))  # not those of its popups
    stops = filter(_takes_tab, own)
    for earlier, later in pairwise([first, *stops]):
        QWidget.setTabOrder(earlier, later)


def _is_tab_stop(widget: QWidget) -> bool:
    return _takes_tab(widget) and widget.isVisible() and widget.isEnabled()


def _takes_tab(widget: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and not widget.focusProxy()
