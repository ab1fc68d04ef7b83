"""Where the four panes stand, at first and as the GM left them."""

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtWidgets import QMainWindow

from ui.features.dice.tray import DiceTray
from ui.kit.pane import Pane
from ui.state.preferences import Preferences


class Docks(QObject):
    def __init__(
        self,
        window: QMainWindow,
        preferences: Preferences,
        panes: tuple[Pane, Pane, Pane, DiceTray],
    ) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        self.panes = panes
        self._cast, self._log, self._sheet, self._tray = panes
        self._tray.fit_wanted.connect(lambda: QTimer.singleShot(0, self, self._fit_tray))

    def keep(self) -> None:
        folded = QByteArray(b"folded" if self._tray.odds.isHidden() else b"")
        self._preferences.keep_layout(
            geometry=self._window.saveGeometry(), panes=self._window.saveState(), chart=folded
        )

    def restore(self) -> None:
        window = self._window
        if not window.restoreGeometry(self._preferences.layout("geometry")):
            window.resize(window.screen().availableSize())
            window.setWindowState(Qt.WindowState.WindowMaximized)
        self._tray.odds.setHidden(not self._preferences.layout("chart").isEmpty())
        self.put_back()
        window.restoreState(self._preferences.layout("panes"))

    def put_back(self) -> None:
        window = self._window
        half = self._window.height() // 2
        left, right = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
        for pane, area in zip(self.panes, (left, left, right, right), strict=True):
            if pane.isFloating():
                pane.setFloating(False)
            window.addDockWidget(area, pane)
            pane.show()
        window.resizeDocks([self._cast, self._sheet], [244, 330], Qt.Orientation.Horizontal)
        window.resizeDocks([self._cast, self._log], [half + 10, half - 60], Qt.Orientation.Vertical)
        self._fit_tray()

    def _fit_tray(self) -> None:
        height = self._window.height()
        chart = 0 if self._tray.odds.isHidden() else max(70, height // 9 - 15)
        tray = self._tray.minimumSizeHint().height() + chart
        self._window.resizeDocks(
            [self._sheet, self._tray], [height - 52 - tray, tray], Qt.Orientation.Vertical
        )
