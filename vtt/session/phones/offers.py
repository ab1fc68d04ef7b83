"""The offers of the public log, such as luck, that each hero's player may still take."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rules.actions.answers import Answer
from rules.actions.cup import Cup, RollingJob
from rules.errors import Refusal
from rules.sheets.sheet import SHARED_ID
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.rolls import PhoneOffer
from vtt.operations.corrections import correct_entry
from vtt.queries.corrections import can_correct, can_correct_but_for_sheets, open_offers
from vtt.records.log import LogEntry
from vtt.secrecy.log import newest_told, players_entries
from vtt.secrecy.own_sheet import own_sheet
from vtt.secrecy.visibility import may_name
from vtt.session.players_requests import Declined
from vtt.views.looks import Looks

_ENTRIES_SEARCHED = 8  # of the public log. A roll further back is water under the bridge.
_TOO_LATE = "It is too late for that"


class _Open(NamedTuple):
    entry: LogEntry
    transcripts: list[tuple[Answer, ...]]  # for each option, with that option last
    view: PhoneOffer
    known: dict[int, object]  # by id, what the players knew of each whom the entry had changed


class PhoneOffers:
    """Shows each player the latest entry that has something on offer for their hero.

    An offer stays while the players know of nothing against it, or its going would tell a secret.
    """

    def __init__(
        self, campaign: Campaign, looks: Looks, may_show: Callable[[int, LogEntry], bool]
    ) -> None:
        """`may_show` says whether a hero's player may be told of a public entry yet."""
        self._may_show = may_show
        self._campaign = campaign
        self._looks = looks
        self._counts = Counter[int]()
        self._shown: dict[int, _Open] = {}

    def view(self, hero_id: int) -> PhoneOffer | None:
        found = self._open(hero_id)
        return found.view if found else None

    def job(self, hero_id: int, number: int, place: int) -> tuple[RollingJob, tuple[Answer, ...]]:
        """Return the job that takes an option, and the answers that it starts with."""
        found = self._open(hero_id)
        if not (found and found.view.number == number and place < len(found.transcripts)):
            raise Declined(_TOO_LATE)
        return partial(self._take, found.entry.id), found.transcripts[place]

    def _take(self, entry_id: int, cup: Cup) -> None:
        entry = self._campaign.get(LogEntry, entry_id)
        if not can_correct_but_for_sheets(self._campaign, entry):
            raise Declined(_TOO_LATE)
        if not can_correct(self._campaign, entry):
            raise Refusal(f"A player takes up “{entry.title}”, but a sheet has changed since.")
        correct_entry(self._campaign, entry_id, cup)

    def _open(self, hero_id: int) -> _Open | None:
        campaign = self._campaign
        entries = newest_told(campaign, _ENTRIES_SEARCHED)
        shown = self._shown.get(hero_id)
        for entry in entries:
            if shown and entry == shown.entry:
                return shown if self._seems_open(shown) else None
            if _offers_to(entry, hero_id) and self._may_show(hero_id, entry):
                if not can_correct(campaign, entry):
                    return None
                self._shown[hero_id] = self._made(entry, hero_id)
                return self._shown[hero_id]
        return None

    def _seems_open(self, shown: _Open) -> bool:
        if can_correct(self._campaign, shown.entry):
            return True
        seem_alike = all(self._known_of(each) == was for each, was in shown.known.items())
        return seem_alike and can_correct_but_for_sheets(self._campaign, shown.entry)

    def _known_of(self, character_id: int) -> object:
        """Return an open sheet as it is read, or else a creature's conditions and wounds."""
        if not self._campaign.has_sheet(character_id):
            return None
        sheet = self._campaign.sheet(character_id)
        if character_id == SHARED_ID:
            return sheet.state
        if sheet.who.open:
            return own_sheet(self._campaign, character_id, self._looks.wording()).state
        return self._looks.look(character_id).badges, sheet.stored.get("hp")

    def _made(self, entry: LogEntry, hero_id: int) -> _Open:
        by_words: dict[str, tuple[Answer, ...]] = {}
        for known in open_offers(self._campaign, entry):
            taken = known[-1]
            if (taken.text, hero_id) in zip(taken.options, taken.takers, strict=False):
                by_words.setdefault(self._looks.spoken(self._looks.wording()(taken.text)), known)
        (told,) = players_entries(self._campaign, [entry])
        self._counts[hero_id] += 1
        view = PhoneOffer(self._counts[hero_id], self._looks.spoken(told.title), tuple(by_words))
        changed = filter(self._is_known, entry.replay.after if entry.replay else ())
        known_of = {each: self._known_of(each) for each in changed}
        return _Open(entry, list(by_words.values()), view, known_of)

    def _is_known(self, character_id: int) -> bool:
        if character_id == SHARED_ID:
            return self._campaign.sheet(SHARED_ID).who.open
        return may_name(self._campaign, character_id)


def _offers_to(entry: LogEntry, hero_id: int) -> bool:
    answers = entry.replay.answers if entry.replay else ()
    return any(hero_id in each.takers and not each.text for each in answers)
