"""Keeps the phones' parts up to date with the table."""

from PySide6.QtCore import QObject, QTimer

from ui.features.phones.sharing import PHONES, Sharing, channel_of
from ui.workspace.context import FeatureContext
from vtt.session.phones.presenter import PhonePresenter


class PhoneFeed(QObject):
    """Publishes what the phone presenter gives, once for each burst of changes."""

    def __init__(self, context: FeatureContext, sharing: Sharing, phones: PhonePresenter) -> None:
        super().__init__(sharing)
        self._sharing = sharing
        self._phones = phones
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._publish)
        context.events.presented.connect(self.refresh)
        sharing.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self._sharing.is_on:
            self._soon.start()

    def _publish(self) -> None:
        hero_ids = self._sharing.guest_list.hero_ids
        if not (self._sharing.is_on and hero_ids):
            return
        self._sharing.publish(PHONES, self._phones.parts_for_all())
        for hero_id in hero_ids:
            self._sharing.publish(channel_of(hero_id), self._phones.parts_for(hero_id))
