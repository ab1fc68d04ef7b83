"""Earlier rolls of the dice tray."""

from vtt.campaign.campaign import Campaign
from vtt.records import LogEntry, TrayRoll


def tray_rolls(campaign: Campaign, limit: int) -> list[tuple[TrayRoll, LogEntry]]:
    """The newest first."""
    entries = campaign.newest(LogEntry, limit, tray=True, undone=False, corrected=False)
    return [(each.replay.roll, each) for each in entries if each.replay and each.replay.roll]
