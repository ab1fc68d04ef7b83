"""The map, with what floats over it: the action card, real dice, tool options and messages."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.controls.dice_prompt import DicePrompt
from ui.features.actions.card import ActionCard
from ui.features.actions.exchange import ExchangeGrid
from ui.kit.progress import Progress
from ui.kit.widgets import Label, column, styled
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign

_EDGE = 10
_CARD = 330


class Toast(QFrame):
    """A message that needs no answer. It goes by itself, or at a click."""

    def __init__(self) -> None:
        super().__init__()
        self.label = Label(wrap=True)
        self.setLayout(column(self.label, margins=(12, 8)))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, role: str = "floating") -> None:
        self.label.setText(text)
        widest = max(map(self.fontMetrics().horizontalAdvance, text.splitlines() or [""]))
        self.setFixedWidth(min(widest + 32, 480))
        styled(self, role).setVisible(bool(text))
        self._timer.start(3000 + 60 * len(text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class MapOverlays(QWidget):
    def __init__(
        self, table: LiveCampaign, focus: Focus, canvas: GmCanvas, options: QWidget
    ) -> None:
        super().__init__()
        self._focus = focus
        self._canvas = canvas
        self._options = options
        self.setLayout(column(canvas))
        self.card = ActionCard(table, focus)
        self.prompt = DicePrompt(table)
        self.prompt.setProperty("role", "floating")
        self.prompt.setContentsMargins(11, 9, 11, 9)
        self.prompt.setFixedWidth(340)
        self.exchange = ExchangeGrid(table, focus)
        self.toast = Toast()
        self.progress = Progress()
        self._corner: QWidget | None = None
        self._floating: tuple[QWidget, ...] = (
            options,
            self.card,
            self.exchange,
            self.prompt,
            self.progress,
            self.toast,
        )
        for widget in self._floating:
            widget.setParent(self)
            widget.hide()
            widget.installEventFilter(self)
        self.prompt.closed.connect(focus.map_wanted)
        self.card.opened.connect(self._arrange)
        canvas.camera_moved.connect(self._arrange)
        table.rolling.connect(lambda job, *cup: self.prompt.run(job, self.prompt.cup(*cup)))
        table.started.connect(self.progress.add)
        table.said.connect(self.toast.say)
        table.refused.connect(lambda text: self.toast.say(text, "alert"))

    def float_in_corner(self, widget: QWidget) -> None:
        self._corner = widget
        self._floating = (widget, *self._floating)
        widget.setParent(self)
        widget.hide()
        widget.stackUnder(self._options)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self._arrange()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        for widget in self._floating:
            if widget.isHidden():
                continue
            room = self.width() - 2 * _EDGE
            width = (
                min(room, widget.sizeHint().width()) if widget is self._options else widget.width()
            )
            height = (
                widget.heightForWidth(width)
                if widget.hasHeightForWidth()
                else widget.sizeHint().height()
            )
            box = QRect((self.width() - width) // 2, _EDGE, width, height)
            if widget is self._options:
                box.moveLeft(_EDGE)
            elif widget is self._corner:
                box.moveBottomRight(self.rect().bottomRight() - QPoint(_EDGE, _EDGE))
            elif widget is self.progress:
                box.moveRight(self.width() - _EDGE)
            elif widget is self.toast:
                box.moveBottom(self.height() - _EDGE)
                if self._corner and self._corner.isVisible():
                    box.moveRight(max(box.width(), min(box.right(), self._corner.x() - _EDGE)))
            elif widget is self.card:
                box = self._clear_of_tokens(box)
            elif widget is self.exchange:
                box = self._in_emptiest_corner(box)
            widget.setGeometry(box)

    def _in_emptiest_corner(self, box: QRect) -> QRect:
        room = self.rect().adjusted(_EDGE, _EDGE, -_EDGE, -_EDGE)
        spots = [self._canvas.on_screen(token.at) for token in self._focus.tokens]
        corners = [
            QRect(QPoint(x, max(y, room.top())), box.size())
            for y in (room.top(), room.bottom() - box.height())
            for x in (room.left(), room.right() - box.width())
        ]
        return min(corners, key=lambda corner: sum(map(corner.contains, spots)))

    def _clear_of_tokens(self, box: QRect) -> QRect:
        """Beside the target, where it covers the fewest tokens, and least of all these two."""
        aim = self._focus.aim
        scene = self._focus.scene
        involved = (
            [t for t in map(self._focus.token_of, (aim.actor, aim.target)) if t] if aim else []
        )
        if not involved or scene is None:
            return box
        room = self.rect().adjusted(_EDGE, _EDGE, -_EDGE, -_EDGE)
        half = round(scene.grid.cell * self._canvas.zoom * 0.7) + 8
        spots = {
            t.id: QRect(
                self._canvas.on_screen(t.at) - QPoint(half, half), QSize(2 * half, 2 * half)
            )
            for t in self._focus.tokens
        }
        anchor = spots[involved[-1].id]
        both = spots[involved[0].id].united(spots[involved[-1].id])
        lefts = [x for it in (anchor, both) for x in (it.right() + 1, it.left() - box.width())]
        # By a usual height, so that the card stays put when a prompt makes it taller.
        tops = anchor.top() - 60, both.top() - max(_CARD, box.height()), both.bottom() + 1
        places = [
            QRect(
                max(room.left(), min(x, room.right() - box.width())),
                max(room.top(), min(y, room.bottom() - max(_CARD, box.height()))),
                box.width(),
                box.height(),
            )
            for x in lefts
            for y in tops
        ]
        places += [
            QRect(QPoint(x, y), box.size())
            for y in (room.top(), room.bottom() - max(_CARD, box.height()))
            for x in (room.right() - box.width(), room.left())
        ]

        def covers(place: QRect) -> tuple[int, int]:
            usual = QRect(place.left(), place.top(), place.width(), _CARD)
            return (
                sum(spots[token.id].intersects(place | usual) for token in involved),
                sum(spot.intersects(usual) for spot in spots.values()),
            )

        return min(places, key=covers)
