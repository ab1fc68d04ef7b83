"""Reads taps and drags of heroes from whatever touches the players' window. It decides no rule."""

import math
import time
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QEventPoint, QInputDevice, QMouseEvent, QTouchEvent, QTransform
from PySide6.QtWidgets import QWidget

from ui.players.lens import INCH
from ui.players.screen import PlayersScreen
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point

_MOUSE = -1  # its number among the contacts
# In the window's own pixels:
_SLIP = 12  # that a tap may wander
_GRIP = 18  # from its middle, within which even a small hero can be taken
_PALM = 35  # mm across; a figure's base is less
# In seconds:
_TAP = 0.6  # at the most
_SETTLING = (
    2  # for which a new contact holds the camera, and after which a figure has been put down
)
_FORGOTTEN = 15  # after which a contact that has not moved is something lying on the glass


@dataclass
class _Contact:
    """One thing on the glass. Its places are in the window."""

    start: QPointF
    since: float
    resting_at: QPointF
    resting_since: float
    token_id: int | None = None  # of the hero that it drags
    grip: Point = (0, 0)  # from it to that hero's middle, in the scene
    spent: bool = False  # it does nothing more until it is lifted


class Gestures(QObject):
    """Follows each finger by itself, and says in the scene's pixels what it does.

    A palm or a figure that lies on the glass neither pings, nor takes a hero, nor holds the camera.
    """

    tapped = Signal(object)  # a point
    # Each of these carries a token's id first.
    picked_up = Signal(int)
    led = Signal(int, object)  # to a point
    dropped = Signal(int)
    abandoned = Signal(int)

    def __init__(self, window: QWidget, picture: PlayersScreen) -> None:
        super().__init__(window)
        self.now = time.monotonic
        self._window = window
        self._picture = picture
        self._to_picture = QTransform()
        self._pixels_a_mm = 0.0
        self._contacts: dict[int, _Contact] = {}
        self._watch = QTimer(self, interval=250)
        self._watch.timeout.connect(self.notice_rests)

    def set_lens(self, to_window: QTransform, pixels_a_mm: float) -> None:
        """Note how the picture lies in the window, and the glass's scale if it was measured."""
        to_picture = to_window.inverted()[0]
        if to_picture != self._to_picture:
            self.abandon_all()
        self._to_picture = to_picture
        self._pixels_a_mm = pixels_a_mm / self._window.devicePixelRatioF()

    def take(self, event: QEvent) -> bool:
        """Follow a touch or the mouse, as some frames report one. Return whether it was either."""
        if event.type() == QEvent.Type.TouchCancel:
            self.abandon_all()
        elif isinstance(event, QTouchEvent):
            if is_from_touch_screen(event):  # and not a laptop's trackpad
                self._take_touch(event)
        elif isinstance(event, QMouseEvent):
            if not is_from_touch_screen(event):  # or it would be an echo of a touch
                self._take_mouse(event)
        else:
            return False
        self._hold_camera()
        event.accept()
        return True

    def let_go_of(self, token_id: int) -> None:
        """End a drag that may not go on. Its finger does nothing more until it is lifted."""
        for contact in self._contacts.values():
            if contact.token_id == token_id:
                contact.token_id = None
                contact.spent = True

    def abandon_all(self) -> None:
        for number in list(self._contacts):
            self._forget(number)
        self._hold_camera()

    def notice_rests(self) -> None:
        """Put down the figures that have come to rest, and give up on what lies on the glass."""
        for contact in list(self._contacts.values()):
            rested = self.now() - contact.resting_since
            if not self._picture.settings.figures:
                if rested > _FORGOTTEN:
                    self._abandon(contact)
            elif rested > _SETTLING and (token_id := contact.token_id) is not None:
                contact.token_id = None
                contact.start = contact.resting_at  # from where it can be slid on
                self.dropped.emit(token_id)
        self._hold_camera()

    def _take_touch(self, event: QTouchEvent) -> None:
        if event.type() == QEvent.Type.TouchBegin:  # an open menu may have swallowed an end
            self.abandon_all()
        for point in event.points():
            if point.state() == QEventPoint.State.Pressed:
                self._press(point.id(), point.position())
            if self._is_palm(point) and (contact := self._contacts.get(point.id())):
                self._abandon(contact)
            self._move(point.id(), point.position())
            if point.state() == QEventPoint.State.Released:
                self._release(point.id())

    def _take_mouse(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            self._move(_MOUSE, event.position())
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._move(_MOUSE, event.position())
            self._release(_MOUSE)
        else:  # a double click is a second press
            self._press(_MOUSE, event.position())

    def _is_palm(self, point: QEventPoint) -> bool:
        usual = self._window.screen().physicalDotsPerInch() / INCH
        size = point.ellipseDiameters()
        return max(size.width(), size.height()) > _PALM * (self._pixels_a_mm or usual)

    def _press(self, number: int, at: QPointF) -> None:
        self._forget(number)
        now = self.now()
        self._contacts[number] = _Contact(at, now, at, now, spent=not self._is_on_map(at))

    def _move(self, number: int, at: QPointF) -> None:
        contact = self._contacts.get(number)
        if contact is None or contact.spent:
            return
        if QLineF(contact.resting_at, at).length() > _SLIP:
            contact.resting_at = at
            contact.resting_since = self.now()
        if contact.token_id is None and QLineF(contact.start, at).length() > _SLIP:
            self._begin_drag(contact)
        if contact.token_id is not None:
            x, y = self._in_scene(at)
            self.led.emit(contact.token_id, (x + contact.grip[0], y + contact.grip[1]))

    def _begin_drag(self, contact: _Contact) -> None:
        hero = self._hero_at(contact.start)
        if hero is None or any(each.token_id == hero.id for each in self._contacts.values()):
            contact.spent = True
            return
        x, y = self._in_scene(contact.start)
        contact.token_id = hero.id
        contact.grip = hero.at[0] - x, hero.at[1] - y
        self.picked_up.emit(hero.id)

    def _release(self, number: int) -> None:
        contact = self._contacts.pop(number, None)
        if contact is None or contact.spent:
            return
        if contact.token_id is not None:
            self.dropped.emit(contact.token_id)
        elif self.now() - contact.since < _TAP:
            self.tapped.emit(self._in_scene(contact.start))

    def _forget(self, number: int) -> None:
        if contact := self._contacts.pop(number, None):
            self._abandon(contact)

    def _abandon(self, contact: _Contact) -> None:
        token_id = contact.token_id
        contact.token_id = None
        contact.spent = True
        if token_id is not None:
            self.abandoned.emit(token_id)

    def _hold_camera(self) -> None:
        """Keep the camera still under a drag, and under whatever may yet become one."""
        live = [each for each in self._contacts.values() if not each.spent]
        self._picture.hold_camera(
            any(each.token_id is not None or self.now() - each.since < _SETTLING for each in live)
        )
        if not live:
            self._watch.stop()
        elif not self._watch.isActive():
            self._watch.start()

    def _is_on_map(self, at: QPointF) -> bool:
        """Return whether a place is in the picture, and on no overlay."""
        point = self._to_picture.map(at).toPoint()
        size = self._picture.size
        is_inside = 0 <= point.x() < size.width() and 0 <= point.y() < size.height()
        overlays = self._picture.layout.places.values()
        return is_inside and not any(each.contains(point) for each in overlays)

    def _in_scene(self, at: QPointF) -> Point:
        point = self._picture.to_screen.inverted()[0].map(self._to_picture.map(at))
        return point.x(), point.y()

    def _hero_at(self, at: QPointF) -> TokenView | None:
        """Return the nearest hero under a place. One who is left out for a figure counts too."""
        view = self._picture.view
        if view.ground is None or view.stage:
            return None
        point = self._in_scene(at)
        grip = math.dist(point, self._in_scene(at + QPointF(_GRIP, 0)))
        half = view.ground.grid.cell / 2
        under = (
            each
            for each in view.pieces
            if each.hero and math.dist(each.at, point) <= max(grip, half * each.size)
        )
        return min(under, key=lambda each: (each.look.out, math.dist(each.at, point)), default=None)


def is_from_touch_screen(event: QTouchEvent | QMouseEvent) -> bool:
    return event.deviceType() == QInputDevice.DeviceType.TouchScreen
