"""Where the devices' requests arrive: it checks who may ask for what, and words each answer."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject

from rules.errors import Refusal
from ui.features.phones.sharing import Sharing
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.server.messages import DeviceId, Requested
from vtt.server.publishing import to_json
from vtt.server.requests import HeroRequest, Request, ScreenRequest
from vtt.session.phones.presenter import PhonePresenter
from vtt.session.players_requests import WAIT, Declined

H = TypeVar("H", bound=HeroRequest)
S = TypeVar("S", bound=ScreenRequest)


class RequestRouter(QObject):
    """Hands each request to its handler, and replies with what that returns.

    A player reads the words of a `Declined`. Any other refusal may tell a secret: the GM gets it.
    """

    def __init__(
        self, live: LiveCampaign, focus: Focus, sharing: Sharing, phones: PhonePresenter
    ) -> None:
        super().__init__(sharing)
        self._live = live
        self._focus = focus
        self._sharing = sharing
        self._phones = phones
        self._handlers: dict[type[Request], Callable[[Any, Any], object]] = {}
        sharing.requested.connect(self._reply)

    def for_heroes(self, kind: type[H], handler: Callable[[int, H], object]) -> None:
        """Have a kind of request answered. The handler is given the id of the phone's own hero."""
        self._handlers[kind] = handler

    def for_screens(self, kind: type[S], handler: Callable[[DeviceId, S], object]) -> None:
        self._handlers[kind] = handler

    def answer(self, device: DeviceId, request: Request) -> dict[str, object]:
        """Carry out a request, and return its reply: a value or a problem."""
        try:
            with self._focus.player_acting():
                return {"value": self._handle(device, request)}
        except Declined as declined:
            return {"problem": str(declined)}
        except Refusal as refusal:
            self._live.refuse(refusal)
            return {"problem": WAIT}

    def _reply(self, requested: Requested) -> None:
        """Reply even after an error, since the device can ask nothing more until then."""
        body = to_json({"problem": WAIT})
        try:
            body = to_json(self.answer(requested.device, requested.request))
        finally:
            self._sharing.reply(requested, body)

    def _handle(self, device: DeviceId, request: Request) -> object:
        guest = self._sharing.guest_list.guests.get(device)
        if guest and guest.hero_id is None and isinstance(request, ScreenRequest):
            return self._handlers[type(request)](device, request)
        if guest and guest.hero_id is not None and isinstance(request, HeroRequest):
            self._phones.check_may(guest.hero_id, request.needs)
            return self._handlers[type(request)](guest.hero_id, request)
        raise Declined("This device cannot do that")
