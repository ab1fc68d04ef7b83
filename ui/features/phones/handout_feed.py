"""Keeps the phones' handouts up to date. Pictures and notes are prepared on a worker."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

import msgspec
from PySide6.QtCore import QObject, QTimer

from rules.errors import Refusal
from ui.features.phones.note_nodes import first_line, note_nodes
from ui.features.phones.sharing import PHONES, Sharing, channel_of
from ui.kit.worker import Worker
from ui.workspace.context import FeatureContext
from vtt.drawables.phones.handouts import PhoneHandout
from vtt.drawables.served import ServedFile
from vtt.media.phone_pictures import phone_picture
from vtt.operations.deliveries import pictures_of
from vtt.records.deliveries import Delivery
from vtt.session.phones.handouts import PhoneHandouts

_LONGEST_TITLE = 160  # characters
_JPEG = "image/jpeg"


class HandoutFeed(QObject):
    """Publishes the table's handouts to all phones, and each hero's own to theirs."""

    def __init__(self, context: FeatureContext, sharing: Sharing) -> None:
        super().__init__(sharing)
        self._live = context.live
        self._campaign = context.live.campaign
        self._sharing = sharing
        self._handouts = PhoneHandouts(self._campaign, context.presenter)
        self._ready: dict[int, PhoneHandout | None] = {}  # by id; None is under way or damaged
        self._published: dict[int | None, list[int] | None] = {}  # by hero, the ids in its list
        self._worker = Worker(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._publish)
        context.events.presented.connect(self._refresh)
        context.events.closing.connect(self._worker.close)
        sharing.changed.connect(self._follow_sharing)

    def _follow_sharing(self) -> None:
        if not self._sharing.is_on:
            self._worker.cancel()
            self._ready = {}
            self._published = {}
        self._refresh()

    def _refresh(self) -> None:
        if self._sharing.is_on:
            self._soon.start()

    def _publish(self) -> None:
        hero_ids = self._sharing.guest_list.hero_ids
        if not (self._sharing.is_on and hero_ids):
            return
        try:
            self._handouts.keep_what_is_shown()
        except Refusal as refusal:
            self._live.refuse(refusal)
        unready: list[Delivery] = []
        for hero_id in (None, *hero_ids):
            held = self._handouts.held_by(hero_id)
            unready += (each for each in held or () if each.id not in self._ready)
            ids = None if held is None else [each.id for each in held if self._ready.get(each.id)]
            self._publish_list(hero_id, ids)
        if unready and not self._worker.busy:
            self._prepare(max(unready, key=lambda each: each.id))

    def _publish_list(self, hero_id: int | None, ids: list[int] | None) -> None:
        if ids == self._published.get(hero_id):
            return
        self._published[hero_id] = ids
        handouts = None if ids is None else [self._ready[each] for each in ids]
        if hero_id is None:
            self._sharing.publish(PHONES, {"table_handouts": handouts})
        else:
            self._sharing.publish(channel_of(hero_id), {"own_handouts": handouts})

    def _prepare(self, delivery: Delivery) -> None:
        """Start on one delivery. They go singly, so that a newer one never waits for many."""
        self._ready[delivery.id] = None
        keys = pictures_of(self._campaign, delivery)
        read = self._campaign.files.read_apart

        def keep(handout: PhoneHandout) -> None:
            self._ready[delivery.id] = handout
            self._refresh()

        def report(refusal: Refusal) -> None:
            self._live.refused.emit(f"“{delivery.name}” cannot go to the phones. {refusal}")
            self._refresh()

        self._worker.run(lambda _: _prepared(delivery, keys, read), keep, report)


def _prepared(
    delivery: Delivery, keys: Mapping[str, str], read: Callable[[str], bytes]
) -> PhoneHandout:
    """Return a delivery as a phone gets it. `keys` are those of the pictures among its words."""
    if delivery.picture:
        whole, small = _served(read(delivery.picture))
        handout = PhoneHandout("", delivery.caption, small, whole)
    else:
        pictures = {}
        for address, key in keys.items():
            with suppress(Refusal):  # the words are still worth having, as at the table
                pictures[address] = _served(read(key))[0]
        nodes = note_nodes(delivery.words, pictures)
        handout = PhoneHandout("", first_line(nodes)[:_LONGEST_TITLE], note=nodes)
    # The number alone comes round again after the newest is taken back.
    content = msgspec.json.encode(handout, enc_hook=lambda file: file.name)
    return replace(handout, key=f"{delivery.number}-{hashlib.sha256(content).hexdigest()[:8]}")


def _served(stored: bytes) -> tuple[ServedFile, ServedFile]:
    picture = phone_picture(stored)
    return ServedFile(picture.whole, _JPEG), ServedFile(picture.thumbnail, _JPEG)
