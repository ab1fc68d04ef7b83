"""The middle of the window: the map, with tools to its left, and a header and bars above it."""

from PySide6.QtWidgets import QWidget

from ui.kit.widgets import column, framed, row
from ui.kit.wrapping_header import WrappingHeader

_HEADER_HEIGHT = 36


class MapArea:
    """Collects what features put around the map, each kind in the order of adding."""

    def __init__(self) -> None:
        self._strips = row(spacing=0)
        self._header_left = row()
        self._header_right = row()
        self._bars = column(spacing=0)
        # Apart until the end, so that Tab goes through them in this order whoever adds first.
        self._frames = [
            framed(each)
            for each in (self._strips, self._header_left, self._header_right, self._bars)
        ]

    def add_tool_strip(self, strip: QWidget) -> None:
        strip.setContentsMargins(0, _HEADER_HEIGHT, 0, 0)
        self._strips.addWidget(strip)

    def add_header_left(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._header_left.addWidget(widget)

    def add_header_right(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._header_right.addWidget(widget)

    def add_bar(self, bar: QWidget) -> None:
        """Add a bar as wide as the map, between it and the header."""
        self._bars.addWidget(bar)

    def assemble(self, map_widget: QWidget) -> QWidget:
        """Return one widget that holds the map and all that was added. The window calls it once."""
        strips, header_left, header_right, bars = self._frames
        header = WrappingHeader(header_left, header_right)
        header.setMinimumHeight(_HEADER_HEIGHT)
        middle = column(header, bars, map_widget, spacing=0)
        middle.setStretchFactor(map_widget, 1)
        whole = row(strips, middle, spacing=0)
        whole.setStretchFactor(middle, 1)
        return framed(whole)
