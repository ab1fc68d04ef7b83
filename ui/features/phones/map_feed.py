"""Sends the phones the map's tiles, and the public marks on it."""

from PySide6.QtCore import QObject, QTimer

from ui.features.phones.feed_timer import FeedTimer
from ui.features.phones.map_tiles import MapTiles
from ui.features.phones.sharing import PHONES, Sharing
from ui.workspace.context import FeatureContext
from vtt.drawables.players import PlayersView
from vtt.session.phones.presenter import PhonePresenter
from vtt.views.phones.map import phone_mark
from vtt.views.phones.origin import Origin

_MARKS_PACE = 100  # ms from one sending of the marks to the next


class MapFeed(QObject):
    """Publishes the parts "map" and "marks", from the presenter's view alone.

    A drag changes the marks at every frame, and all that costs here is a look at a timer.
    """

    def __init__(
        self, context: FeatureContext, sharing: Sharing, timer: FeedTimer, phones: PhonePresenter
    ) -> None:
        super().__init__(sharing)
        self._presenter = context.presenter
        self._sharing = sharing
        self._phones = phones
        self._origin = Origin()  # of the scene that the tiles are of
        self.tiles = MapTiles(context.canvas.backdrop.art, self)
        self.tiles.changed.connect(self._publish)
        self._pace = QTimer(self, singleShot=True, interval=_MARKS_PACE)
        self._pace.timeout.connect(self._publish_marks)
        timer.timeout.connect(self._follow_view)
        context.focus.marks.changed.connect(self._follow_marks)
        context.hands.marks.changed.connect(self._follow_marks)
        sharing.changed.connect(self._start_over)

    def _start_over(self) -> None:
        """Follow the devices. A server that has just started has been given nothing."""
        self._follow_view()
        self._publish()

    def _follow_view(self) -> None:
        view = self._presenter.view_for("devices") if self._sharing.has_phones else PlayersView()
        if view.ground:
            self._origin = self._phones.origin
        self.tiles.show(view, self._presenter.settings.scene_id)
        self._follow_marks()

    def _follow_marks(self) -> None:
        if not self._pace.isActive() and self._sharing.is_on:
            self._pace.start()

    def _publish(self) -> None:
        shown = self.tiles.map and self._origin.map_on_phone(self.tiles.map)
        self._sharing.publish(PHONES, {"map": shown, "marks": self._marks()})

    def _publish_marks(self) -> None:
        self._sharing.publish(PHONES, {"marks": self._marks()})

    def _marks(self) -> object:
        marks = self._presenter.marks_for("devices") if self.tiles.map else ()
        return [phone_mark(each, self._phones.origin) for each in marks] or None
