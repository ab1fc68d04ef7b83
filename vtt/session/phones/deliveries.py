"""What the players hold on their phones, whether or not the campaign can save it."""

from collections.abc import Callable, Collection, Mapping
from itertools import count

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.operations import deliveries
from vtt.queries.notes import pictures_in
from vtt.records.base import Record
from vtt.records.deliveries import Delivery
from vtt.store.database import Unsaved


class Deliveries:
    """The campaign's deliveries. A change that it cannot save holds until it is closed."""

    def __init__(self, campaign: Campaign, changed: Callable[[], None] = lambda: None) -> None:
        self._campaign = campaign
        self._changed = changed  # is called for a change of which the campaign sends no notice
        self._unsaved: list[Delivery] = []
        self._taken_back: set[int] = set()  # the ids of those that could not be deleted
        self._unsaved_ids = count(-1, -1)

    def all(self) -> list[Delivery]:
        """Return them all, with each holder's oldest first."""
        held = (*self._campaign.find(Delivery), *self._unsaved)
        kept = (each for each in held if each.id not in self._taken_back)
        return sorted(kept, key=lambda each: each.number)

    def of(self, hero_id: int | None) -> list[Delivery]:
        return [each for each in self.all() if each.hero_id == hero_id]

    def pictures_of(self, delivery: Delivery) -> Mapping[str, str]:
        if delivery in self._unsaved:
            return pictures_in(self._campaign, delivery.words)
        return deliveries.pictures_of(self._campaign, delivery)

    def give(
        self, hero_id: int | None, record: Record, words: str, letters: int | None = None
    ) -> Delivery:
        try:
            return deliveries.deliver(self._campaign, hero_id, record, words, letters)
        except Unsaved:
            return self._hold(deliveries.draft_of(hero_id, record, words, letters))

    def give_line(self, hero_id: int, line: str) -> Delivery:
        try:
            return deliveries.deliver_line(self._campaign, hero_id, line)
        except Unsaved:
            return self._hold(deliveries.draft_of_line(hero_id, line))

    def take_back(self, delivery_ids: Collection[int]) -> None:
        saved = set(delivery_ids) - {each.id for each in self._unsaved}
        try:
            deliveries.take_back(self._campaign, saved)
        except Unsaved:
            self._taken_back |= saved
        self._unsaved = [each for each in self._unsaved if each.id not in delivery_ids]
        self._changed()

    def _hold(self, draft: Delivery) -> Delivery:
        held = self.of(draft.hero_id)
        same = [each for each in held if deliveries.reads_the_same(each, draft)]
        self._taken_back |= {each.id for each in same}
        number = held[-1].number + 1 if held else 1
        letters = deliveries.most_letters([draft, *same])
        delivery = replace(draft, id=next(self._unsaved_ids), number=number, letters=letters)
        self._unsaved.append(delivery)
        self._changed()
        return delivery
