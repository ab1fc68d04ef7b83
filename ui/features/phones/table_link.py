"""All that sharing needs in a window, put together when the GM first asks for it."""

from PySide6.QtCore import QObject

from ui.features.phones.courier import Courier
from ui.features.phones.desk import Desk
from ui.features.phones.faces import face_file
from ui.features.phones.handout_feed import HandoutFeed
from ui.features.phones.map_feed import MapFeed
from ui.features.phones.map_moves import MapMoves
from ui.features.phones.phone_feed import PhoneFeed
from ui.features.phones.rolling import PhoneRolling
from ui.features.phones.screen_feed import ScreenFeed
from ui.features.phones.sharing import Sharing
from ui.features.phones.sheet_desk import SheetDesk
from ui.workspace.context import FeatureContext
from vtt.session.phones.presenter import PhonePresenter


class TableLink(QObject):
    """The server, the feeds that go to its devices, and the handlers of their requests."""

    def __init__(self, context: FeatureContext) -> None:
        super().__init__(context.window)
        self._context = context
        live = context.live
        self.sharing = sharing = Sharing(live, self)
        self.phones = phones = PhonePresenter(
            live.campaign, context.presenter, live.players_views, sharing.guest_list, face_file
        )
        self.desk = Desk(live, context.focus, sharing, phones)
        self.phone_feed = PhoneFeed(context, sharing, phones)
        self.screen_feed = ScreenFeed(context, sharing, self.desk)
        self.rolling = PhoneRolling(context, sharing, self.desk, phones.dice, self.phone_feed)
        self.sheet_desk = SheetDesk(live.campaign, self.desk, self.rolling.play)
        self.map_feed = MapFeed(context, sharing)
        MapMoves(context, sharing, self.desk, self.rolling)
        self.handout_feed = HandoutFeed(context, sharing)
        self.courier = Courier(context, sharing)
        self._is_watched = False
        sharing.changed.connect(self._follow_devices)
        context.events.closing.connect(sharing.stop)

    def _follow_devices(self) -> None:
        """Count the devices as an audience once the first has come, even while they sleep."""
        sharing = self.sharing
        stays = self._is_watched and sharing.is_on and sharing.guest_list.guests
        is_watched = bool(sharing.present or stays)
        if is_watched != self._is_watched:
            self._is_watched = is_watched
            self._context.requests.show_on_devices.emit(is_watched)
