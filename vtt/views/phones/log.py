"""The end of the players' log, for their phones."""

from dataclasses import replace

from vtt.campaign.campaign import Campaign
from vtt.drawables.dice import ThrowView
from vtt.drawables.phones.table import PhoneEntry, PhoneLine
from vtt.drawables.players import PublicRoll
from vtt.records.log import LogEntry
from vtt.secrecy.log import is_told, newest_told, players_entries
from vtt.views.rolls import public_roll

MOST_ENTRIES = 50
_MOST_DICE = 100  # of one throw


class PhoneLog:
    """Keeps the latest public entries, each worded once. Secret ones are never even read.

    While the table's picture is hidden, the GM may be setting up a surprise. So what happens then
    waits for the picture, apart from the heroes' own rolls.
    """

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._told: dict[int, tuple[LogEntry, PhoneEntry]] = {}  # by id, the oldest first
        self._made_for: tuple[int, bool] | None = None
        self._entries: tuple[PhoneEntry, ...] = ()

    def entries(self, is_live: bool) -> tuple[PhoneEntry, ...]:
        """Return the entries, the oldest first. `is_live` is whether the table has its picture."""
        key = self._campaign.revision(LogEntry), is_live
        if key != self._made_for:
            self._made_for = key
            chosen = self._latest() if is_live else self._behind_the_curtain()
            self._told = {entry.id: (entry, self._tell(entry)) for entry in chosen}
            self._entries = tuple(told for _, told in self._told.values())
        return self._entries

    def _latest(self) -> list[LogEntry]:
        return list(reversed(newest_told(self._campaign, MOST_ENTRIES)))

    def _behind_the_curtain(self) -> list[LogEntry]:
        """Return what was told before and still stands, as it was then, and the heroes' rolls."""
        chosen = {each.id: each for each in self._latest() if self._is_heroes_own(each)}
        for entry_id, (as_told, _) in self._told.items():
            if is_told(self._campaign.get(LogEntry, entry_id)):
                chosen[entry_id] = as_told
        return [chosen[entry_id] for entry_id in sorted(chosen)[-MOST_ENTRIES:]]

    def _is_heroes_own(self, entry: LogEntry) -> bool:
        """Return whether an entry is a roll that was called for, and tells of the party alone."""
        replay = entry.replay
        if replay is None or replay.automatic:
            return False
        cast: list[int | None] = []
        if replay.roll:
            cast = [replay.roll.character]
        elif replay.deed and replay.witnessed:
            cast = [each for aim in replay.witnessed.aims for each in aim]
        return bool(cast) and all(map(self._is_open, cast))

    def _is_open(self, character_id: int | None) -> bool:
        if character_id is None or not self._campaign.has_sheet(character_id):
            return False
        return self._campaign.sheet(character_id).who.open

    def _tell(self, entry: LogEntry) -> PhoneEntry:
        before = self._told.get(entry.id)
        if before and before[0] == entry:
            return before[1]
        return _phone_entry(self._campaign, entry)


def phone_throws(roll: PublicRoll) -> tuple[ThrowView, ...]:
    """Return a roll's throws. A huge one has only its sum, since the log is sent whole."""
    return tuple(
        replace(each, dice=()) if len(each.dice) > _MOST_DICE else each for each in roll.throws
    )


def _phone_entry(campaign: Campaign, entry: LogEntry) -> PhoneEntry:
    if entry.replay is None:
        (told,) = players_entries(campaign, [entry])
        is_story = any(line.kind == "story" for line in told.lines)
        lines = tuple(PhoneLine(line.text) for line in told.lines)
        return PhoneEntry("story" if is_story else "event", told.title, lines)
    roll = public_roll(campaign, entry, str)
    lines = tuple(PhoneLine(text, place in roll.outcomes) for place, text in enumerate(roll.lines))
    return PhoneEntry(
        "roll", roll.title, lines, phone_throws(roll), roll.verdict, roll.tone, roll.fates
    )
