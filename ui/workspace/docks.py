"""The panes around the map: where they stand, their pages, and the round that F6 makes."""

import struct
from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from ui.kit.pane import Pane
from ui.state.preferences import Preferences
from ui.workspace.side_widths import SideWidths

_SHARED_PANE = "Initiative, library and notes"  # saved layouts know the pane by this name
_LEAST_HEIGHT = 500  # of a window in which the left side has room for its first shares
_WIDTHS = struct.Struct("<2H")
_BARS = 52  # the height of the menu bar and the status bar
_UPPER_SHARE = 0.66  # of the left side: the turn order and the library need more than the log
_UPPER_HEIGHT = 400  # which it has in a low window too, as far as the log can spare it
_LEAST_LOG = 112


class Corner(IntEnum):
    """Where a pane stands until the GM moves it, in the order that F6 visits them."""

    TOP_LEFT = 1
    BOTTOM_LEFT = 2
    TOP_RIGHT = 3
    BOTTOM_RIGHT = 4


@dataclass
class _Dock:
    pane: Pane
    corner: Corner
    stops: list[QWidget]  # F6 goes to the first that is visible


class Docks(QObject):
    """A window's panes. The top left one is there from the start, for any feature's pages."""

    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        self._docks: list[_Dock] = []
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_right_side)
        self._is_reset_due = False
        self._widths = SideWidths(window)
        shared = Pane(_SHARED_PANE, window)
        self.add_pane(Corner.TOP_LEFT, shared, stop=shared.tabs)

    @property
    def panes(self) -> list[Pane]:
        return [dock.pane for dock in self._docks]

    def add_pane(self, corner: Corner, pane: Pane, stop: QWidget) -> None:
        """Add a pane, below any that the corner has. F6 gives `stop` the keyboard."""
        self._docks.append(_Dock(pane, corner, [stop]))
        self._docks.sort(key=lambda dock: dock.corner)
        if corner == Corner.BOTTOM_RIGHT:
            pane.fit_wanted.connect(self._fitting.start)

    def add_page(self, corner: Corner, title: str, page: QWidget, *stops: QWidget) -> Pane:
        """Add a tab to the corner's first pane, and return that pane.

        While the page shows, F6 gives the keyboard to the first of `stops` that is visible.
        """
        dock = self._first_in(corner)
        dock.pane.add_page(title, page)
        dock.stops = [*stops, *dock.stops]
        return dock.pane

    def focus_next(self, map_stop: QWidget) -> None:
        """Give the keyboard to the next pane that shows, or after the last to the map."""
        stops = [map_stop]
        current = 0 if self._holds_keyboard(map_stop.parentWidget()) else -1
        for dock in self._docks:
            if stop := next((each for each in dock.stops if each.isVisible()), None):
                if self._holds_keyboard(dock.pane):
                    current = len(stops)
                stops.append(stop)
        target = stops[(current + 1) % len(stops)]
        target.activateWindow()
        target.setFocus(Qt.FocusReason.TabFocusReason)

    def save_layout(self) -> None:
        self._preferences.keep_layout(
            geometry=self._window.saveGeometry(),
            panes=self._window.saveState(),
            widths=QByteArray(_WIDTHS.pack(*self._widths.chosen)),
        )

    def restore_layout(self) -> None:
        """Put the window and its panes as the GM left them."""
        window = self._window
        if not window.restoreGeometry(self._preferences.layout("geometry")):
            window.resize(window.screen().availableSize())
            window.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset_layout()
        self._is_reset_due = not window.restoreState(self._preferences.layout("panes"))
        widths = bytes(self._preferences.layout("widths").data())
        if len(widths) == _WIDTHS.size:
            self._widths.chosen = list(_WIDTHS.unpack(widths))

    def follow_window(self) -> None:
        """Fit the panes to a window that has changed its size.

        A first window opens small and is then maximized, so its panes may have been squeezed.
        """
        if self._is_reset_due:
            self._share_left_side()
        self._widths.apply()
        self._fitting.start()

    def reset_layout(self) -> None:
        """Put every pane back in its corner, at its first size."""
        window = self._window
        for dock in self._docks:
            # A pane that has yet to be added counts as floating, and would be styled in vain.
            if dock.pane.parent() and dock.pane.isFloating():
                dock.pane.setFloating(False)
            if dock.corner in (Corner.TOP_LEFT, Corner.BOTTOM_LEFT):
                window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock.pane)
            else:
                window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock.pane)
            dock.pane.show()
        self._widths.chosen = [0, 0]
        self._widths.apply()
        self._share_left_side()
        self._fit_right_side()

    def _share_left_side(self) -> None:
        window = self._window
        top_left = self._first_in(Corner.TOP_LEFT).pane
        bottom_left = self._first_in(Corner.BOTTOM_LEFT).pane
        height = window.height() - _BARS
        upper = min(max(round(height * _UPPER_SHARE), _UPPER_HEIGHT), height - _LEAST_LOG)
        window.resizeDocks(
            [top_left, bottom_left], [upper, height - upper], Qt.Orientation.Vertical
        )
        # Once the window has had room for these, the sizes are the GM's to change.
        self._is_reset_due &= window.height() < _LEAST_HEIGHT or not window.isVisible()

    def _first_in(self, corner: Corner) -> _Dock:
        return next(dock for dock in self._docks if dock.corner == corner)

    def _holds_keyboard(self, part: QWidget | None) -> bool:
        focused = QApplication.focusWidget()
        return part is not None and focused is not None and part.isAncestorOf(focused)

    def _fit_right_side(self) -> None:
        """Give the bottom right pane the height that it asks for, and the top one the rest."""
        top = self._first_in(Corner.TOP_RIGHT).pane
        bottom = self._first_in(Corner.BOTTOM_RIGHT).pane
        place = self._window.dockWidgetArea
        if top.isFloating() or bottom.isFloating() or place(top) != place(bottom):
            return
        height = self._window.height()
        bottom.measure_again()
        wanted = bottom.wanted_height(height)
        self._window.resizeDocks(
            [top, bottom], [height - _BARS - wanted, wanted], Qt.Orientation.Vertical
        )
