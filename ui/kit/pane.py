"""A dockable pane whose title bar is its tabs."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QTabBar, QWidget

from ui.kit.holder import Holder
from ui.kit.widgets import framed, icon_button, no_mnemonic, row, styled


class _Pages(QStackedWidget):
    """Pages that need only the height of the one in front, where Qt would take the tallest's."""

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        if page := self.currentWidget():
            least.setHeight(page.minimumSizeHint().height())
        return least

    def hasHeightForWidth(self) -> bool:
        return False


class Pane(QDockWidget):
    """A dock of pages, with buttons that float it and close it."""

    fit_wanted = Signal()  # it has turned a page, or folded or unfolded a part of itself

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        """A full pane is best made in its window: Qt styles all in it again at each new parent."""
        super().__init__(name, parent)
        self.setObjectName(name)
        self.pages = _Pages()
        self.tabs = QTabBar()
        self.tabs.setExpanding(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.currentChanged.connect(self.fit_wanted)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.currentChanged.connect(self.pages.setCurrentIndex)
        self.extras = row(spacing=0)  # for a pane's own buttons in its title bar
        floater = icon_button("dock-window", "Float or dock this pane", self._toggle_floating)
        self._closer = icon_button("close", "Close this pane. View brings it back.", self.close)
        self._closer.hide()
        floats = self.DockWidgetFeature.DockWidgetFloatable
        self.featuresChanged.connect(lambda features: floater.setVisible(floats in features))
        self.topLevelChanged.connect(self._style_as_floating)
        title = framed(
            row(self.tabs, None, self.extras, floater, self._closer, spacing=0, margins=(10, 0))
        )
        title.setObjectName("title")
        self.setTitleBarWidget(title)
        self.holder = Holder()
        self.setWidget(self.holder)
        self.holder.hold(self.pages)
        self.setMinimumWidth(220)

    def add_page(self, title: str, page: QWidget) -> None:
        self.pages.addWidget(page)
        self.tabs.addTab(no_mnemonic(title))
        self.tabs.updateGeometry()  # or in Qt 6.8 a hidden bar keeps the size of an empty one

    def reveal(self, page: QWidget | None = None) -> None:
        """Open the pane if it is closed, and put that page in front."""
        self.show()
        if page is not None:
            self.turn_to(page)

    def turn_to(self, page: QWidget) -> None:
        """Put a page in front, without opening the pane if it is closed."""
        self.tabs.setCurrentIndex(self.pages.indexOf(page))

    def measure_again(self) -> None:
        """Forget the sizes that Qt keeps, which it would renew only some events later."""
        for part in (self.pages.currentWidget(), self.pages, self.holder, self):
            if part:
                part.updateGeometry()

    def wanted_width(self) -> int:
        """Return the width in which its tabs have their whole titles."""
        return self.titleBarWidget().sizeHint().width()

    def wanted_height(self, window_height: int) -> int:
        """Return the height that it asks for when it shares a side with a pane that grows."""
        return self.minimumSizeHint().height()

    def _toggle_floating(self) -> None:
        self.setFloating(not self.isFloating())
        if self.isFloating() and (window := self.parentWidget()):
            # Off the spot that it left, where it would cover the pane that grew into it.
            self.move(window.geometry().center() - self.rect().center())

    def _style_as_floating(self, floating: bool) -> None:
        self._closer.setVisible(floating)
        styled(self, "floating" if floating else "")
        styled(self.titleBarWidget(), "raised" if floating else "")
