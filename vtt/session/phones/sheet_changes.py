"""What a player may change on their own sheet: hit points, resources and gear.

Each request is judged by the sheet that the player reads, so no answer tells of a secret. The
change is then made to the true sheet, which keeps its secrets.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from rules.actions.cup import Cup
from rules.dice.values import as_number
from rules.errors import Refusal
from rules.numbers import Number, show_number
from rules.sheets.fields import NUMERIC, stored_number
from rules.sheets.gear import check_room
from rules.sheets.player_fields import limits_of, player_fields
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item, Values, applies
from rules.words import mid_sentence
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.sheet import ItemRef
from vtt.operations import sheets
from vtt.operations.by_players import changed_by_player
from vtt.operations.damage import deal
from vtt.queries.characters import scene_of
from vtt.secrecy.own_sheet import own_sheet
from vtt.secrecy.sheets import open_items
from vtt.session.players_requests import Declined
from vtt.text.note_markup import without_secrets
from vtt.text.note_secrets import find_secrets
from vtt.text.typed_words import as_typed
from vtt.views.phones.sheet import harms_of, shown_keys
from vtt.views.phones.sheet_values import item_ref, open_presets

_THE_GMS = "Only the GM can change that"
_CHANGED = "Your sheet has changed. Try again"


class SheetChanges:
    """The changes to one hero's sheet as it is now. Each is one step, or raises `Declined`."""

    def __init__(self, campaign: Campaign, hero_id: int) -> None:
        self._campaign = campaign
        self._hero_id = hero_id
        self._true = campaign.sheet(hero_id)
        self._shown = own_sheet(campaign, hero_id)
        self._system = campaign.game.system
        self._fields = player_fields(self._system)

    def harm(self, amount: int, heals: bool, given: Mapping[str, str]) -> Callable[[Cup], None]:
        """Return the job that deals damage or healing. It takes a cup, since a rule may roll."""
        harm = next((each for each in harms_of(self._system) if each.heals == heals), None)
        if harm is None:
            raise Declined(_THE_GMS)
        if heals and self._shown.out:
            raise Declined("Only the GM can raise the dead")
        allowed = {
            (param.key, text)
            for param in harm.params
            for text in [each.key for each in param.options] or ["yes", "no"]
        }
        if not given.items() <= allowed:
            raise Declined(_CHANGED)
        return partial(_take_harm, self._campaign, self._hero_id, amount, heals, given)

    def adjust(self, ref: ItemRef | None, key: str, by: int) -> None:
        """Add to a number of the sheet or of an item, or take from it. It stops at its most."""
        shown, true = self._holders(ref, key)
        spec = shown.specs[key]
        if spec.type not in NUMERIC or (ref is None and key == "hp"):
            raise Declined(_THE_GMS)
        least, most = limits_of(shown, key)
        if by < 0 and least is not None and _written(shown, key) + by < least:
            raise Declined(f"{spec.label} cannot go below {show_number(least)}")
        now = _written(true, key)
        value = now + by
        if by > 0 and most is not None:
            value = min(value, max(now, most))
        if by < 0 and least is not None:
            value = max(value, min(now, least))
        if value != now:
            self._store(true, key, stored_number(value))

    def pick(self, ref: ItemRef | None, key: str, value: bool | str) -> None:
        """Set a flag or a choice of the sheet or of an item."""
        shown, true = self._holders(ref, key)
        spec = shown.specs[key]
        is_flag = spec.type == "flag" and isinstance(value, bool)
        if not (is_flag or (spec.type == "choice" and value in spec.choices)):
            raise Declined(_THE_GMS)
        if value != true.value(key):
            self._store(true, key, value)

    def take_in_hand(self, ref: ItemRef) -> None:
        self._check_list(ref.list)
        _, item = self._items(ref)
        held = self._system.fields[ref.list].held
        if not held:
            raise Declined(_THE_GMS)
        if item.value(held):
            return
        with self._step(f"takes {item.name} in hand"):
            sheets.take_in_hand(self._campaign, self._hero_id, ref.list, item.place)

    def add(self, key: str, name: str) -> None:
        """Add the ready-made item of that name, or else one that has only the name."""
        self._check_list(key)
        spec = self._system.fields[key]
        name = " ".join(name.split())
        if not name or without_secrets(name) != name:
            raise Declined("Give it a name in plain words")
        try:
            check_room(self._shown, key)
        except Refusal as refusal:
            raise Declined(str(refusal)) from None
        presets = {each.name.casefold(): stored for each, stored in open_presets(spec).items()}
        stored = presets.get(name.casefold(), {"name": as_typed(name)})
        is_hand_empty = not any(each.value(spec.held) for each in self._shown.items(key))
        with self._step(f"adds {name}"):
            sheets.add_item(self._campaign, self._hero_id, key, stored)
            if spec.held and is_hand_empty:  # it may hold a secret item
                sheets.take_in_hand(self._campaign, self._hero_id, key, len(self._true.items(key)))

    def remove(self, ref: ItemRef) -> None:
        """Remove an item. The secrets that were written in it go into the GM's log."""
        self._check_list(ref.list)
        _, item = self._items(ref)
        with self._step(f"drops {item.name}", *_secrets_in(item)):
            sheets.remove_item(self._campaign, self._hero_id, ref.list, item.place)

    def _holders(self, ref: ItemRef | None, key: str) -> tuple[Values, Values]:
        """Return the sheet or the item of a field that is the player's: as shown, and as it is."""
        if ref is None:
            self._check_key(key)
            return self._shown, self._true
        shown, true = self._items(ref)
        if key not in shown.specs or not self._fields.on_item(ref.list, key):
            raise Declined(_THE_GMS)
        if not applies(shown.specs[key].show, shown):
            raise Declined(_CHANGED)
        return shown, true

    def _items(self, ref: ItemRef) -> tuple[Values, Item]:
        """Return an item as it is shown, and as it is."""
        shown = self._shown.items(ref.list) if ref.list in shown_keys(self._shown) else []
        true = open_items(self._true, ref.list) if shown else []
        is_there = 0 <= ref.place < min(len(shown), len(true))
        if not (is_there and item_ref(ref.list, ref.place, shown[ref.place]) == ref):
            raise Declined(_CHANGED)
        return shown[ref.place], true[ref.place]

    def _check_key(self, key: str) -> None:
        if key not in shown_keys(self._shown) or not self._fields.on_sheet(key):
            raise Declined(_THE_GMS)

    def _check_list(self, key: str) -> None:
        self._check_key(key)
        if self._system.fields[key].type != "list":
            raise Declined(_THE_GMS)

    def _store(self, holder: Values, key: str, stored: Any) -> None:
        if isinstance(holder, Item):
            what = f"{holder.name}, {mid_sentence(holder.label(key))}"
            changed = self._true.with_item(holder.list_key, holder.place, **{key: stored})
        else:
            what = mid_sentence(holder.label(key))
            changed = self._true.with_value(key, stored)
        with self._step(f"changes {what}"):
            sheets.save_sheet(self._campaign, changed)

    def _step(self, deed: str, *remarks: str) -> AbstractContextManager[None]:
        title = f"{self._true.name} {deed}"
        return changed_by_player(self._campaign, self._hero_id, title, remarks)


def _take_harm(
    campaign: Campaign, hero_id: int, amount: int, heals: bool, given: Mapping[str, str], cup: Cup
) -> None:
    title = f"{amount} {'healing' if heals else 'damage'} for {campaign.sheet(hero_id).name}"
    scene_id = scene_of(campaign, hero_id, campaign.audience.scene_id)
    with changed_by_player(campaign, hero_id, title):
        deal(campaign, scene_id, [hero_id], str(amount), cup, heals, given, by_player=True)


def _written(values: Values, key: str) -> Number:
    """Return a number without what conditions do to it."""
    plain = values.as_written if isinstance(values, Sheet) else values
    return as_number(plain.value(key) or 0)


def _secrets_in(item: Item) -> Iterator[str]:
    for key, stored in item.stored.items():
        if isinstance(stored, str) and find_secrets(stored):
            yield f"{item.label(key)}: {stored}"
