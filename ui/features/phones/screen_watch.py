"""Tells the GM when a screen has lost its connection, since a TV faces away from them."""

from PySide6.QtCore import QObject, QTimer, Signal

from ui.features.phones.sharing import Sharing
from vtt.server.messages import DeviceId

_PATIENCE = 5000  # milliseconds, in which a page that is only loading again comes back


class ScreenWatch(QObject):
    """Counts a screen as lost once it has been away for a while, until it is back or removed."""

    changed = Signal()

    def __init__(self, sharing: Sharing) -> None:
        super().__init__(sharing)
        self._sharing = sharing
        self._watched: set[DeviceId] = set()  # the screens that have been here since Share
        self._away: set[DeviceId] = set()
        self.lost: set[DeviceId] = set()
        self.timer = QTimer(self, singleShot=True, interval=_PATIENCE)
        self.timer.timeout.connect(lambda: self._set_lost(self._away))
        sharing.changed.connect(self._follow)

    def forget_lost(self) -> None:
        """Stop missing them, since the GM has looked. The TV may be off for the night."""
        self._watched -= self.lost
        self._follow()

    def _follow(self) -> None:
        sharing = self._sharing
        guests = sharing.guest_list.guests.items() if sharing.is_on else ()
        screens = {device for device, guest in guests if guest.hero_id is None}
        self._watched = (self._watched | sharing.present) & screens
        away = self._watched - sharing.present
        if away - self._away:
            self.timer.start()
        self._away = away
        self._set_lost(self.lost & away)

    def _set_lost(self, lost: set[DeviceId]) -> None:
        if lost != self.lost:
            self.lost = lost
            self.changed.emit()
