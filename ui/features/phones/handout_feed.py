"""Keeps the phones' handouts up to date. Pictures and notes are prepared on a worker."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
from PySide6.QtCore import QObject

from rules.errors import Refusal
from ui.features.phones.feed_timer import FeedTimer
from ui.features.phones.note_nodes import first_letters, first_line, note_nodes
from ui.features.phones.sharing import PHONES, Sharing, channel_of
from ui.kit.worker import Worker
from ui.workspace.context import FeatureContext
from vtt.drawables.phones.handouts import PhoneHandout
from vtt.drawables.served import ServedFile
from vtt.media.phone_pictures import phone_picture
from vtt.records.deliveries import Delivery
from vtt.session.phones.deliveries import Deliveries
from vtt.session.phones.handouts import PhoneHandouts

_LONGEST_TITLE = 160  # characters
_JPEG = "image/jpeg"


class HandoutFeed(QObject):
    """Publishes the table's handouts to all phones, and each hero's own to theirs."""

    def __init__(
        self, context: FeatureContext, sharing: Sharing, timer: FeedTimer, deliveries: Deliveries
    ) -> None:
        super().__init__(sharing)
        self._deliveries = deliveries
        self._live = context.live
        self._campaign = context.live.campaign
        self._sharing = sharing
        self._presenter = context.presenter
        self._current_picture = context.current_picture
        self._handouts = PhoneHandouts(self._campaign, context.presenter, deliveries)
        self._ready: dict[int, PhoneHandout | None] = {}  # by id; None is under way or damaged
        self._sent: dict[int, tuple[Delivery, PhoneHandout]] = {}  # by id, as far as each is shown
        self._lists: dict[int | None, list[PhoneHandout] | None] = {}  # by hero, as last published
        self._worker = Worker(self)
        self._timer = timer
        timer.timeout.connect(self._publish)
        context.live.changed_aside.connect(timer.note_change)
        sharing.changed.connect(self._forget_when_off)

    def _forget_when_off(self) -> None:
        if not self._sharing.is_on:
            self._ready = {}
            self._sent = {}
            self._lists = {}

    def _publish(self) -> None:
        if not self._sharing.has_phones:
            return
        try:
            self._handouts.keep_what_is_shown(self._letters_shown())
        except Refusal as refusal:
            self._live.refuse(refusal)
        unready: list[Delivery] = []
        for hero_id in (None, *self._sharing.guest_list.hero_ids):
            held = self._handouts.held_by(hero_id)
            unready += (each for each in held or () if each.id not in self._ready)
            self._publish_list(hero_id, held)
        if unready and not self._worker.busy:
            self._prepare(max(unready, key=lambda each: abs(each.id)))

    def _letters_shown(self) -> int | None:
        picture = self._current_picture.picture
        settings = self._presenter.settings
        return picture.layout.letters_shown(settings.words) if picture else 0

    def _to_send(self, delivery: Delivery) -> PhoneHandout | None:
        whole = self._ready.get(delivery.id)
        if whole is None or delivery.letters == 0:
            return None
        if delivery.id not in self._sent or self._sent[delivery.id][0] != delivery:
            self._sent[delivery.id] = delivery, _as_far_as_shown(delivery, whole)
        return self._sent[delivery.id][1]

    def _publish_list(self, hero_id: int | None, held: Sequence[Delivery] | None) -> None:
        """Publish those that are ready. An unchanged list stays the same object, to be skipped."""
        ready = None
        if held is not None:
            ready = [handout for each in held if (handout := self._to_send(each))]
        if ready != self._lists.get(hero_id):
            self._lists[hero_id] = ready
        handouts = self._lists.get(hero_id)
        if hero_id is None:
            self._sharing.publish(PHONES, {"table_handouts": handouts})
        else:
            self._sharing.publish(channel_of(hero_id), {"own_handouts": handouts})

    def _prepare(self, delivery: Delivery) -> None:
        """Start on one delivery. They go singly, so that a newer one never waits for many."""
        self._ready[delivery.id] = None
        keys = self._deliveries.pictures_of(delivery)
        read = self._campaign.files.read_apart

        def keep(handout: PhoneHandout) -> None:
            self._ready[delivery.id] = handout
            self._timer.note_change()

        def report(refusal: Refusal) -> None:
            self._live.refused.emit(f"“{delivery.name}” cannot go to the phones. {refusal}")
            self._timer.note_change()

        self._worker.run(lambda _: _prepared(delivery, keys, read), keep, report)


def _prepared(
    delivery: Delivery, keys: Mapping[str, str], read: Callable[[str], bytes]
) -> PhoneHandout:
    """Return all of a delivery. `keys` are those of the pictures among its words."""
    if delivery.picture:
        whole, small = _served(read(delivery.picture))
        return PhoneHandout("", delivery.caption, small, whole)
    pictures = {}
    for address, key in keys.items():
        with suppress(Refusal):  # the words are still worth having, as at the table
            pictures[address] = _served(read(key))[0]
    return PhoneHandout("", "", note=note_nodes(delivery.words, pictures))


def _as_far_as_shown(delivery: Delivery, whole: PhoneHandout) -> PhoneHandout:
    """Return a delivery as a phone gets it. Nothing in it follows from a page that is to come."""
    note = whole.note if delivery.letters is None else first_letters(whole.note, delivery.letters)
    title = whole.title or first_line(note)[:_LONGEST_TITLE]
    handout = replace(whole, title=title, note=note)
    # The number alone comes round again after the newest is taken back. The table's note keeps its
    # key while its pages are turned.
    lasting = replace(handout, note=()) if delivery.hero_id is None else handout
    content = msgspec.json.encode(lasting, enc_hook=lambda file: file.name)
    return replace(handout, key=f"{delivery.number}-{hashlib.sha256(content).hexdigest()[:8]}")


def _served(stored: bytes) -> tuple[ServedFile, ServedFile]:
    picture = phone_picture(stored)
    return ServedFile(picture.whole, _JPEG), ServedFile(picture.thumbnail, _JPEG)
