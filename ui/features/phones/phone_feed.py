"""Keeps the phones' parts up to date with the table."""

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
        self._sharing.publish(PHONES, self._phones.parts_for_all())
        for hero_id in self._sharing.guest_list.hero_ids:
            self._sharing.publish(channel_of(hero_id), self._phones.parts_for(hero_id))
