"""The map, with what floats over it: messages, progress, real dice, and what features add."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from rules.actions.answers import Answer
from rules.actions.cup import RollingJob
from ui.canvas.gm_canvas import GmCanvas
from ui.controls.dice_prompt import DicePrompt
from ui.kit.progress import Progress
from ui.kit.widgets import Label, column, styled
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign

_EDGE = 10
_WINDOW_EDGE = 3
_LEAST_TOAST = 300  # pixels wide, however narrow the map
_ROOM_FOR_BAR = 720  # that a bar of options may take, however narrow the map

# Is given an overlay's box at the top centre, and the room that there is. Returns where it goes.
Placement = Callable[[QRect, QRect], QRect]


class Toast(QFrame):
    """A message that needs no answer. It goes by itself, or at a click."""

    def __init__(self, map_widget: QWidget) -> None:
        super().__init__()
        self._map = map_widget
        self.label = Label(wrap=True)
        self.setLayout(column(self.label, margins=(12, 8)))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    @property
    def message(self) -> str:
        """What it says now."""
        return self.label.text() if self.isVisible() else ""

    def say(self, text: str, role: str = "floating") -> None:
        self.label.setText(text)
        widest = max(map(self.fontMetrics().horizontalAdvance, text.splitlines() or [""]))
        room = max(_LEAST_TOAST, self._map.width() - 2 * _EDGE)
        self.setFixedWidth(min(widest + 32, 480, room))
        styled(self, role).setVisible(bool(text))
        self._timer.start(3000 + 60 * len(text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class MapOverlays(QWidget):
    """Holds the canvas, and keeps each overlay in its place. Overlays start hidden."""

    def __init__(self, live: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._placements: dict[QWidget, Placement] = {}
        self._corner: QWidget | None = None
        self._is_changing_parent = False
        # No layout: each overlay that came, went or grew would have the whole window laid out.
        canvas.setParent(self)
        self.setSizePolicy(canvas.sizePolicy())
        self.prompt = DicePrompt(live)
        self.prompt.setProperty("role", "floating")
        self.prompt.setContentsMargins(11, 9, 11, 9)
        self.prompt.setFixedWidth(340)
        self.progress = Progress()
        self.toast = Toast(self)
        self._adopt(self.prompt, _top_centre)
        self._adopt(self.progress, _top_right)
        self._adopt(self.toast, self._bottom_centre)
        self.prompt.closed.connect(focus.map_wanted)
        canvas.camera_moved.connect(self.arrange)
        live.rolling.connect(self._roll)
        live.started.connect(self.progress.add)
        live.said.connect(self.toast.say)
        live.refused.connect(lambda text: self.toast.say(text, "alert"))

    def add(self, overlay: QWidget, placement: Placement) -> None:
        """Float a widget above those added earlier, and below the prompt and messages."""
        self._adopt(overlay, placement)
        overlay.stackUnder(self.prompt)

    def add_top_left(self, overlay: QWidget, clear_of: Callable[[], QRect] = QRect) -> None:
        """Float a widget that is as wide as it would like to be, if there is room.

        It takes another corner if that covers less of the box that it is to keep `clear_of`.
        """

        def best_corner(_: QRect, room: QRect) -> QRect:
            width = min(max(room.width(), _ROOM_FOR_BAR), overlay.sizeHint().width())
            height = _height_of(overlay, width)
            tops = room.top(), max(room.top(), room.bottom() + 1 - height)
            lefts = room.left(), room.right() + 1 - width
            subject = clear_of()

            def covered(box: QRect) -> int:
                part = box.intersected(subject)
                return part.width() * part.height()

            return min((QRect(x, y, width, height) for y in tops for x in lefts), key=covered)

        self.add(overlay, best_corner)

    def add_bottom_right(self, overlay: QWidget) -> None:
        """Float a widget under all the others. Messages keep clear of it."""
        self._corner = overlay
        self._adopt(overlay, _bottom_right)
        overlay.lower()
        self._canvas.lower()

    def arrange(self) -> None:
        """Put each overlay that shows in its place.

        One that does not fit on the map lies over the panes as well, within the window.
        """
        if self._is_changing_parent:  # which shows the overlay again
            return
        room = self.rect().adjusted(_EDGE, _EDGE, -_EDGE, -_EDGE)
        # The latest first, since the toast's place depends on the corner's.
        for overlay, placement in reversed(self._placements.items()):
            if not overlay.isHidden():
                width = overlay.width()
                box = QRect((self.width() - width) // 2, _EDGE, width, _height_of(overlay, width))
                self._put(overlay, placement(box, room))

    @property
    def window_box(self) -> QRect:
        """The whole window, in the map's coordinates."""
        window = self.window()
        return QRect(self.mapFrom(window, QPoint()), window.size())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self.arrange()
        return False

    def sizeHint(self) -> QSize:
        return self._canvas.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._canvas.minimumSizeHint().expandedTo(self._canvas.minimumSize())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._canvas.resize(self.size())
        self.arrange()

    def _adopt(self, overlay: QWidget, placement: Placement) -> None:
        self._placements[overlay] = placement
        overlay.setParent(self)
        overlay.hide()
        overlay.installEventFilter(self)

    def _put(self, overlay: QWidget, box: QRect) -> None:
        if overlay is self._corner or self.rect().contains(box) or not self.isVisible():
            self._change_parent(overlay, self)
            overlay.setGeometry(box)
            return
        window = self.window()
        room = window.rect().adjusted(_WINDOW_EDGE, _WINDOW_EDGE, -_WINDOW_EDGE, -_WINDOW_EDGE)
        size = box.size().boundedTo(room.size())
        corner = self.mapTo(window, box.topLeft())
        x = max(room.left(), min(corner.x(), room.right() + 1 - size.width()))
        y = max(room.top(), min(corner.y(), room.bottom() + 1 - size.height()))
        self._change_parent(overlay, window)
        overlay.setGeometry(QRect(QPoint(x, y), size))

    def _change_parent(self, overlay: QWidget, parent: QWidget) -> None:
        """Move an overlay between the map and the window, with the keyboard where it was."""
        if overlay.parentWidget() is parent:
            return
        focused = self.window().focusWidget()
        self._is_changing_parent = True
        overlay.setParent(parent)
        overlay.show()
        self._is_changing_parent = False
        for each in (self.prompt, self.progress, self.toast):
            each.raise_()
        if focused and (focused is overlay or overlay.isAncestorOf(focused)):
            focused.setFocus()

    def _roll(self, job: RollingJob, known: Sequence[Answer], typed: bool) -> None:
        """Run a job at the prompt. If its `known` dice were `typed`, their rollers go on typing."""
        rollers = {each.roller for each in known if each.by in ("table", "both", "corrected")}
        cup = self.prompt.cup_for(rollers, known) if typed else self.prompt.cup(known)
        self.prompt.run(job, cup)

    def _bottom_centre(self, box: QRect, room: QRect) -> QRect:
        box.moveBottom(room.bottom() + 1)
        if self._corner and self._corner.isVisible():
            box.moveRight(max(box.width(), min(box.right(), self._corner.x() - _EDGE)))
        floating = (
            each for each in self._placements if each is not self.toast and each.isVisible()
        )
        for other in floating:
            taken = QRect(self.mapFromGlobal(other.mapToGlobal(QPoint())), other.size())
            if taken.intersects(box) and taken.y() - box.height() > 2 * _EDGE:
                box.moveBottom(taken.y() - _EDGE)
        return box


def _height_of(overlay: QWidget, width: int) -> int:
    if overlay.hasHeightForWidth():
        return overlay.heightForWidth(width)
    return overlay.sizeHint().height()


def _top_centre(box: QRect, room: QRect) -> QRect:
    return box


def _top_right(box: QRect, room: QRect) -> QRect:
    box.moveRight(room.right() + 1)
    return box


def _bottom_right(box: QRect, room: QRect) -> QRect:
    box.moveBottomRight(room.bottomRight())
    return box
