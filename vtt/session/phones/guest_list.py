"""The devices that the GM has admitted to a campaign, and what the players may do from them."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character
from vtt.server.limits import MOST_ADMITTED
from vtt.server.messages import DeviceId
from vtt.server.requests import Permission

_KEY = "guests"


class Guest(msgspec.Struct, frozen=True):
    """An admitted device."""

    name: str  # as its player typed it
    hero_id: int | None  # None for a screen


class _Saved(msgspec.Struct, frozen=True):
    guests: dict[DeviceId, Guest] = {}
    forbidden: frozenset[Permission] = frozenset()


class GuestList:
    """Admissions and permissions. They are saved in the campaign, and are no undo step."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        try:
            self._saved = msgspec.convert(campaign.database.recall(_KEY) or {}, _Saved)
        except msgspec.ValidationError:
            self._saved = _Saved()

    @property
    def guests(self) -> dict[DeviceId, Guest]:
        return self._saved.guests

    @property
    def hero_ids(self) -> list[int]:
        """The characters that have a phone, whether or not they are still heroes."""
        return sorted({each.hero_id for each in self.guests.values() if each.hero_id is not None})

    def allows(self, permission: Permission) -> bool:
        return permission not in self._saved.forbidden

    def set_allowed(self, permission: Permission, allowed: bool) -> None:
        others = self._saved.forbidden - {permission}
        self._save(replace(self._saved, forbidden=others if allowed else others | {permission}))

    def admit(self, device: DeviceId, guest: Guest) -> None:
        if device not in self.guests and len(self.guests) >= MOST_ADMITTED:
            raise Refusal(f"At most {MOST_ADMITTED} devices can be admitted. Remove one first.")
        if guest.hero_id is not None and not is_playable(self._campaign, guest.hero_id):
            raise Refusal("A phone can be admitted only as one of the party.")
        self._save(replace(self._saved, guests=self.guests | {device: guest}))

    def remove(self, device: DeviceId) -> None:
        guests = {each: guest for each, guest in self.guests.items() if each != device}
        self._save(replace(self._saved, guests=guests))

    def keep_only(self, guests: Mapping[DeviceId, Guest]) -> None:
        """Remove each device that is not among these, in the same seat."""
        kept = {each: guest for each, guest in self.guests.items() if guests.get(each) == guest}
        if kept != self.guests:
            self._save(replace(self._saved, guests=kept))

    def _save(self, saved: _Saved) -> None:
        """Take up a change, and store it. It holds for tonight even if storing it is refused."""
        self._saved = saved
        stored = msgspec.to_builtins(saved, order="deterministic")
        try:
            self._campaign.database.remember(_KEY, stored)
        except Refusal as refusal:
            raise Refusal(f"That holds only until the campaign is closed. {refusal}") from None


def is_playable(campaign: Campaign, character_id: int) -> bool:
    """Return whether a phone may show and steer a character: the players know its numbers."""
    character = campaign.maybe(Character, character_id)
    return character is not None and campaign.sheet(character_id).who.open
