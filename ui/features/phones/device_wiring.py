"""All that sharing needs in a window, put together when the GM first asks for it."""

from PySide6.QtCore import QObject

from ui.features.phones.faces import face_file
from ui.features.phones.feed_timer import FeedTimer
from ui.features.phones.handout_feed import HandoutFeed
from ui.features.phones.handout_sender import HandoutSender
from ui.features.phones.map_feed import MapFeed
from ui.features.phones.map_moves import MapMoves
from ui.features.phones.phone_feed import PhoneFeed
from ui.features.phones.request_router import RequestRouter
from ui.features.phones.rolling import PhoneRolling
from ui.features.phones.screen_feed import ScreenFeed
from ui.features.phones.sharing import Sharing
from ui.features.phones.sheet_requests import SheetRequests
from ui.workspace.context import FeatureContext
from vtt.session.phones.deliveries import Deliveries
from vtt.session.phones.presenter import PhonePresenter


class DeviceWiring(QObject):
    """The server, the feeds that go to its devices, and the handlers of their requests."""

    def __init__(self, context: FeatureContext) -> None:
        super().__init__(context.window)
        self._context = context
        live = context.live
        self.sharing = sharing = Sharing(live, self)
        self.phones = phones = PhonePresenter(
            live.campaign, context.presenter, live.players_views, sharing.guest_list, face_file
        )
        self.router = router = RequestRouter(live, context.focus, sharing, phones)
        timer = FeedTimer(context, sharing)
        PhoneFeed(sharing, timer, phones)
        self.screen_feed = ScreenFeed(context, sharing, router)
        self.rolling = PhoneRolling(context, sharing, router, phones.dice, timer)
        SheetRequests(live.campaign, router, self.rolling.play)
        MapFeed(context, sharing, timer, phones)
        MapMoves(context, sharing, router, self.rolling, phones)
        deliveries = Deliveries(live.campaign, live.changed_aside.emit)
        HandoutFeed(context, sharing, timer, deliveries)
        self.handout_sender = HandoutSender(context, sharing, deliveries)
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
