"""Taking the files that are dropped on a part of the window which has no use for them."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDockWidget, QWidget

from ui.canvas.drops import files_in
from ui.kit import mime


class WindowDrops(QObject):
    """Watches the window and its floating panes for dropped files.

    It also listens to their native windows, ahead of any widget, or a text box would take a
    file's address for text.
    """

    files_dropped = Signal(list)
    dropped_on_library = Signal(list)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._tops = [window, *window.findChildren(QDockWidget)]
        for top in self._tops:
            top.setAcceptDrops(True)
            top.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
            watched.windowHandle().installEventFilter(self)
        if not isinstance(event, QDropEvent) or not (paths := files_in(event.mimeData())):
            return False
        top = next(each for each in self._tops if watched in (each, each.windowHandle()))
        under = top.childAt(event.position().toPoint())
        if top is not watched and _has_a_use(under, paths):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            top.activateWindow()
            is_on_library = any(each.property(mime.IS_LIBRARY) for each in _and_parents(under))
            (self.dropped_on_library if is_on_library else self.files_dropped).emit(paths)
        return True


def _has_a_use(widget: QWidget | None, paths: list[Path]) -> bool:
    """Return whether a widget, or one that it is in, takes these files itself."""
    from vtt.importers.files import is_picture_file

    for each in _and_parents(widget):
        if takes := each.property(mime.TAKES):
            return takes == "files" or all(map(is_picture_file, paths))
    return False


def _and_parents(widget: QWidget | None) -> Iterator[QWidget]:
    while widget is not None:
        yield widget
        widget = widget.parentWidget()
