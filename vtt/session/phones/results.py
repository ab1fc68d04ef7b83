"""What came of the latest roll that each player has had a hand in, in the public log's words."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from rules.actions.cup import Cup, RollingJob
from vtt.campaign.campaign import Campaign
from vtt.drawables.phones.rolls import PhoneResult
from vtt.records.log import LogEntry
from vtt.secrecy.log import is_told, newest_told
from vtt.views.looks import Looks
from vtt.views.phones.log import phone_throws
from vtt.views.rolls import public_roll

_ENTRIES_SEARCHED = 20


@dataclass
class _Result:
    view: PhoneResult
    entry: LogEntry | None = None  # as it was when the view was made


class _Expected(NamedTuple):
    """A result that is yet to come of someone else's job."""

    after: int  # the id of the newest entry when the player answered
    is_pending: Callable[[], bool]


class PhoneResults:
    """Each hero's latest result, and those that are yet to come of someone else's job."""

    def __init__(self, campaign: Campaign, looks: Looks) -> None:
        self._campaign = campaign
        self._looks = looks
        self._counts = Counter[int]()
        self._latest: dict[int, _Result] = {}
        self._expected: dict[int, _Expected] = {}

    def play_for(self, hero_id: int, job: RollingJob, cup: Cup) -> None:
        """Play a player's job. If it comes to its end, its entry is their result."""
        after = self._newest_id()
        job(cup)
        self._expected.pop(hero_id, None)
        entries = self._public_since(after)
        deliberate = [each for each in entries if each.replay and not each.replay.automatic]
        if entries:
            self._show(hero_id, (deliberate or entries)[0])
        else:
            self.tell(hero_id, "The GM has the result")

    def expect(self, hero_id: int, is_pending: Callable[[], bool]) -> None:
        """Note that a player is answering a job, whose entry is their result once it is written."""
        self._expected[hero_id] = _Expected(self._newest_id(), is_pending)

    def tell(self, hero_id: int, words: str) -> None:
        self._counts[hero_id] += 1
        self._latest[hero_id] = _Result(PhoneResult(self._counts[hero_id], words))

    def view(self, hero_id: int) -> PhoneResult | None:
        """Return a player's result, unless it has been undone, corrected or made secret since."""
        self._look_for_expected(hero_id)
        result = self._latest.get(hero_id)
        if result is None or result.entry is None:
            return result.view if result else None
        entry = self._campaign.get(LogEntry, result.entry.id)
        if not is_told(entry):
            del self._latest[hero_id]
            return None
        if entry is not result.entry:
            result.entry = entry
            result.view = self._view_of(entry, result.view.number)
        return result.view

    def is_result(self, hero_id: int, entry: LogEntry) -> bool:
        shown = self._latest[hero_id].entry if self.view(hero_id) else None
        return shown is not None and shown.id == entry.id

    def _look_for_expected(self, hero_id: int) -> None:
        if (expected := self._expected.get(hero_id)) is None:
            return
        for entry in self._public_since(expected.after):
            if entry.replay and any(each.roller == hero_id for each in entry.replay.answers):
                del self._expected[hero_id]
                self._show(hero_id, entry)
                return
        if not expected.is_pending():
            del self._expected[hero_id]

    def _show(self, hero_id: int, entry: LogEntry) -> None:
        self._counts[hero_id] += 1
        self._latest[hero_id] = _Result(self._view_of(entry, self._counts[hero_id]), entry)

    def _view_of(self, entry: LogEntry, number: int) -> PhoneResult:
        roll = public_roll(self._campaign, entry, self._looks.spoken)
        fates = (
            f"{each.name}: {', '.join(filter(None, (each.verdict, each.damage, each.state)))}"
            for each in roll.fates
        )
        lines = (*fates, *(each for each in roll.lines if each != roll.verdict))
        return PhoneResult(number, roll.title, roll.verdict, roll.tone, phone_throws(roll), lines)

    def _newest_id(self) -> int:
        return max((each.id for each in self._campaign.newest(LogEntry, 1)), default=0)

    def _public_since(self, entry_id: int) -> list[LogEntry]:
        """Return the public rolls that have been logged after an entry, the earliest first."""
        entries = newest_told(self._campaign, _ENTRIES_SEARCHED)
        return [each for each in reversed(entries) if each.id > entry_id and each.replay]
