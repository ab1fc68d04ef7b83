"""The log's game nights. A long silence starts a new one."""

import time
from datetime import datetime

from vtt.campaign.campaign import Campaign
from vtt.records.log import LogEntry

_SILENCE = 6 * 3600


def last_entry(campaign: Campaign) -> LogEntry | None:
    """Return the newest entry that has not been undone."""
    return next(iter(campaign.newest(LogEntry, 1, undone=False)), None)


def last_night(campaign: Campaign) -> int:
    """Return the number of the newest entry's night, or 0 for an empty log."""
    entry = last_entry(campaign)
    return entry.night if entry else 0


def tonight(campaign: Campaign) -> int:
    """Return the number of the night that an entry written now belongs to."""
    entry = last_entry(campaign)
    if entry is None:
        return 1
    return entry.night + 1 if time.time() - entry.time > _SILENCE else entry.night


def night_title(campaign: Campaign, night: int) -> str:
    """Return a night's heading, with its date if it has any entry."""
    title = f"Game night {night}"
    if entries := campaign.newest(LogEntry, 1, night=night):
        # A night that runs past midnight belongs to the evening before.
        day = datetime.fromtimestamp(entries[0].time - 4 * 3600)
        title += f" · {day.day} {day:%b %Y}"
    return title
