"""Answers what a phone asks of its hero's sheet."""

from collections.abc import Callable

from rules.actions.cup import RollingJob
from ui.features.phones.request_router import RequestRouter
from vtt.campaign.campaign import Campaign
from vtt.server.requests import (
    AddItem,
    AdjustValue,
    PickValue,
    RemoveItem,
    TakeHarm,
    TakeInHand,
)
from vtt.session.phones.sheet_changes import SheetChanges

Play = Callable[[int, RollingJob], None]  # runs a hero's job, which may need dice


class SheetRequests:
    """Hands each request about a sheet to `SheetChanges`."""

    def __init__(self, campaign: Campaign, router: RequestRouter, play: Play) -> None:
        self._campaign = campaign
        self._play = play
        router.for_heroes(TakeHarm, self._take_harm)
        router.for_heroes(AdjustValue, self._adjust)
        router.for_heroes(PickValue, self._pick)
        router.for_heroes(TakeInHand, self._take_in_hand)
        router.for_heroes(AddItem, self._add)
        router.for_heroes(RemoveItem, self._remove)

    def _take_harm(self, hero_id: int, asked: TakeHarm) -> None:
        changes = SheetChanges(self._campaign, hero_id)
        self._play(hero_id, changes.harm(asked.amount, asked.heals, asked.given))

    def _adjust(self, hero_id: int, asked: AdjustValue) -> None:
        SheetChanges(self._campaign, hero_id).adjust(asked.item, asked.key, asked.by)

    def _pick(self, hero_id: int, asked: PickValue) -> None:
        SheetChanges(self._campaign, hero_id).pick(asked.item, asked.key, asked.value)

    def _take_in_hand(self, hero_id: int, asked: TakeInHand) -> None:
        SheetChanges(self._campaign, hero_id).take_in_hand(asked.item)

    def _add(self, hero_id: int, asked: AddItem) -> None:
        SheetChanges(self._campaign, hero_id).add(asked.key, asked.name)

    def _remove(self, hero_id: int, asked: RemoveItem) -> None:
        SheetChanges(self._campaign, hero_id).remove(asked.item)
