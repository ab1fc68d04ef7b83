"""Earlier rolls of the dice tray."""

from vtt.campaign.campaign import Campaign
from vtt.records.log import LogEntry, TrayRoll


def tray_rolls(campaign: Campaign, limit: int) -> list[tuple[TrayRoll, LogEntry]]:
    """Return the tray's latest rolls that still stand, the newest first, with their entries."""
    entries = campaign.newest(LogEntry, limit, tray=True, undone=False, corrected=False)
    return [(each.replay.roll, each) for each in entries if each.replay and each.replay.roll]
