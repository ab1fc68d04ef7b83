"""A dockable pane whose title bar is its tabs."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QTabBar, QWidget

from ui.kit.widgets import framed, icon_button, no_mnemonic, row, styled


class Pane(QDockWidget):
    fit_wanted = Signal()  # it has folded or unfolded a part of itself

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setObjectName(name)
        self.pages = QStackedWidget()
        self.tabs = QTabBar()
        self.tabs.setExpanding(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.currentChanged.connect(self.pages.setCurrentIndex)
        self.extras = row(spacing=0)
        pop = icon_button("dock-window", "Float or dock this pane", self._toggle_floating)
        self._closer = icon_button("close", "Close this pane. View brings it back.", self.close)
        self._closer.hide()
        floats = self.DockWidgetFeature.DockWidgetFloatable
        self.featuresChanged.connect(lambda features: pop.setVisible(floats in features))
        self.topLevelChanged.connect(self._dress)
        title = framed(
            row(self.tabs, None, self.extras, pop, self._closer, spacing=0, margins=(10, 0))
        )
        title.setObjectName("title")
        self.setTitleBarWidget(title)
        self.setWidget(self.pages)
        self.setMinimumWidth(220)

    def add_page(self, title: str, page: QWidget) -> None:
        self.pages.addWidget(page)
        self.tabs.addTab(no_mnemonic(title))

    def reveal(self, page: QWidget | None = None) -> None:
        self.show()
        if page is not None:
            self.tabs.setCurrentIndex(self.pages.indexOf(page))

    def _toggle_floating(self) -> None:
        self.setFloating(not self.isFloating())
        if self.isFloating() and (window := self.parentWidget()):
            # Off the spot that it left, where it would cover the pane that grew into it.
            self.move(window.geometry().center() - self.rect().center())

    def _dress(self, floating: bool) -> None:
        self._closer.setVisible(floating)
        styled(self, "floating" if floating else "")
        styled(self.titleBarWidget(), "raised" if floating else "")
