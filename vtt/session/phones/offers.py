"""The offers of the public log, such as luck, that each hero's player may still take."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from rules.actions.answers import Answer
from rules.actions.cup import Cup, RollingJob
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.rolls import PhoneOffer
from vtt.operations.corrections import correct_entry
from vtt.queries.corrections import can_correct, open_offers
from vtt.records.log import LogEntry
from vtt.secrecy.log import players_entries
from vtt.session.players_requests import Declined
from vtt.views.looks import Looks

_ENTRIES_SEARCHED = 8  # of the public log. A roll further back is water under the bridge.
_TOO_LATE = "It is too late for that"


class _Open(NamedTuple):
    entry: LogEntry
    transcripts: list[tuple[Answer, ...]]  # for each option, with that option last
    view: PhoneOffer


class PhoneOffers:
    """Shows each player the latest entry that has something on offer for their hero."""

    def __init__(self, campaign: Campaign, looks: Looks) -> None:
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
        if not can_correct(self._campaign, self._campaign.get(LogEntry, entry_id)):
            raise Declined(_TOO_LATE)
        correct_entry(self._campaign, entry_id, cup)

    def _open(self, hero_id: int) -> _Open | None:
        campaign = self._campaign
        entries = campaign.newest(
            LogEntry, _ENTRIES_SEARCHED, public=True, undone=False, corrected=False
        )
        entry = next((each for each in entries if _offers_to(each, hero_id)), None)
        if entry is None or not can_correct(campaign, entry):
            return None
        shown = self._shown.get(hero_id)
        if shown is None or shown.entry != entry:
            shown = self._shown[hero_id] = self._made(entry, hero_id)
        return shown

    def _made(self, entry: LogEntry, hero_id: int) -> _Open:
        by_words: dict[str, tuple[Answer, ...]] = {}
        for known in open_offers(self._campaign, entry):
            taken = known[-1]
            if (taken.text, hero_id) in zip(taken.options, taken.takers, strict=False):
                by_words.setdefault(self._looks.spoken(self._looks.wording()(taken.text)), known)
        (told,) = players_entries(self._campaign, [entry])
        self._counts[hero_id] += 1
        view = PhoneOffer(self._counts[hero_id], self._looks.spoken(told.title), tuple(by_words))
        return _Open(entry, list(by_words.values()), view)


def _offers_to(entry: LogEntry, hero_id: int) -> bool:
    answers = entry.replay.answers if entry.replay else ()
    return any(hero_id in each.takers and not each.text for each in answers)
