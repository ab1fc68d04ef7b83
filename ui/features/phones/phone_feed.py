"""Keeps the phones' parts up to date with the table."""

from contextlib import ExitStack

from PySide6.QtCore import QObject

from ui.features.phones.feed_timer import FeedTimer
from ui.features.phones.sharing import PHONES, Sharing, channel_of
from vtt.session.phones.presenter import PhonePresenter


class PhoneFeed(QObject):
    """Publishes what the phone presenter gives."""

    def __init__(self, sharing: Sharing, timer: FeedTimer, phones: PhonePresenter) -> None:
        super().__init__(sharing)
        self._sharing = sharing
        self._phones = phones
        timer.timeout.connect(self._publish)

    def _publish(self) -> None:
        if not self._sharing.has_phones:
            return
        # An error in one channel's parts holds up no other.
        with ExitStack() as channels:
            for hero_id in self._sharing.guest_list.hero_ids:
                channels.callback(self._publish_own, hero_id)
            self._sharing.publish(PHONES, self._phones.parts_for_all())

    def _publish_own(self, hero_id: int) -> None:
        self._sharing.publish(channel_of(hero_id), self._phones.parts_for(hero_id))
