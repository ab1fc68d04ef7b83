"""The log's game nights. A long silence starts a new one."""

import time
from datetime import datetime

from vtt.campaign.campaign import Campaign
from vtt.records import LogEntry

_SILENCE = 6 * 3600


def last_entry(campaign: Campaign) -> LogEntry | None:
    return next(iter(campaign.newest(LogEntry, 1, undone=False)), None)


def last_night(campaign: Campaign) -> int:
    return entry.night if (entry := last_entry(campaign)) else 0


def tonight(campaign: Campaign) -> int:
    entry = last_entry(campaign)
    return entry.night + (time.time() - entry.time > _SILENCE) if entry else 1


def night_title(campaign: Campaign, night: int) -> str:
    found = campaign.newest(LogEntry, 1, night=night)
    # A night that runs past midnight belongs to the evening before.
    days = (datetime.fromtimestamp(each.time - 4 * 3600) for each in found)
    return f"Game night {night}" + "".join(f" · {day.day} {day:%b %Y}" for day in days)
