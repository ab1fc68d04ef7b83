"""The board of one-shots."""

from functools import partial

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget, QWidgetAction

from ui.features.sound.commands import pad_keys
from ui.features.sound.desk import Desk, slider_for
from ui.features.sound.drops import SoundDrops
from ui.kit import theme
from ui.kit.cards import paint_text
from ui.kit.widgets import Label, framed, growing, passing_menu, row, tip
from vtt.operations.soundtrack import put_on_board, take_off
from vtt.queries.soundtrack import pad_at
from vtt.records.sounds import Sound
from vtt.records.soundtrack import PADS, Pad
from vtt.text.key_names import native_keys

_ACROSS = 3
_FLASH = 250  # milliseconds


class PadButton(QAbstractButton):
    """One pad: its sound's name and its key. A click plays it, or on an empty one chooses."""

    def __init__(self, desk: Desk, number: int) -> None:
        super().__init__()
        self._desk = desk
        self._number = number
        self._keys = native_keys(pad_keys(number))
        self._name = ""
        self._is_target = False
        self._flash = QTimer(self, singleShot=True, interval=_FLASH)
        self._flash.timeout.connect(self.update)
        self.setAccessibleName(f"Pad {number}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._play_or_choose)
        SoundDrops(self, desk.arrivals, lambda _: self._take).hovered.connect(self._show_drag)

    @property
    def pad(self) -> Pad | None:
        return pad_at(self._desk.campaign, self._number)

    def refresh(self) -> None:
        name = self._desk.campaign.get(Sound, self.pad.sound_id).name if self.pad else ""
        advice = f"{name}\nRight-click for its volume." if name else "Drag a sound here."
        self.setToolTip(tip(advice))
        if name != self._name:
            self._name = name
            self.update()

    def flash(self) -> None:
        self._flash.start()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, 40)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        is_lit = self._flash.isActive()
        fill = theme.ACCENT if is_lit else theme.EDGE if self.underMouse() else theme.RAISED
        pen = (
            QPen(QColor(fill)) if self._name else QPen(QColor(theme.EDGE), 1, Qt.PenStyle.DashLine)
        )
        if self._is_target or self.hasFocus():
            pen = QPen(QColor(theme.ACCENT if self._is_target else theme.TEXT))
        room = self.rect().adjusted(6, 4, -4, -4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.setBrush(QColor(fill) if self._name else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            ink = theme.INK if is_lit else theme.TEXT
            paint_text(painter, room.adjusted(0, 0, 0, -14), self._name, theme.font(12), ink)
            ink = theme.INK if is_lit else theme.MUTED if self._name else theme.FAINT
            paint_text(painter, room.adjusted(0, 18, 0, 0), self._keys, theme.font(10), ink)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu()

    def _take(self, sound_ids: list[int]) -> None:
        self._desk.live.do(put_on_board, sound_ids, self._number)

    def _show_drag(self, point: QPoint | None) -> None:
        self._is_target = point is not None
        self.update()

    def _play_or_choose(self) -> None:
        if self.pad:
            self._desk.sound.play_pad(self._number)
        else:
            self._open_menu()

    def _open_menu(self) -> None:
        desk = self._desk
        menu = passing_menu(self)
        if pad := self.pad:
            slider = slider_for(desk, lambda: self.pad)
            slider.display(pad.volume)
            volume = QWidgetAction(menu)
            volume.setDefaultWidget(framed(row(Label("Volume"), slider, margins=(12, 5))))
            menu.addAction(volume)
            menu.addAction(desk.commands["stop_one_shots"])
            menu.addAction("Take it off the board", partial(desk.live.do, take_off, pad))
        else:
            desk.list_choices(menu, "effect", self._take)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class BoardPart(QWidget):
    """The pads, in rows of three."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.pads = [PadButton(desk, number) for number in range(1, PADS + 1)]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for place, pad in enumerate(self.pads):
            grid.addWidget(growing(pad), *divmod(place, _ACROSS))
        desk.sound.pad_played.connect(lambda number: self.pads[number - 1].flash())

    def refresh(self) -> None:
        for pad in self.pads:
            pad.refresh()
