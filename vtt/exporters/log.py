"""The whole log as Markdown."""

from vtt.campaign.campaign import Campaign
from vtt.queries.log_text import log_as_text
from vtt.queries.nights import night_title
from vtt.records.log import LogEntry
from vtt.secrecy.log import players_entries

_ALL = 10**9


def whole_log(campaign: Campaign, secrets: bool) -> str:
    """Return the log as Markdown, night by night: the GM's with `secrets`, else the players'."""
    nights: dict[int, list[LogEntry]] = {}
    entries = campaign.newest(LogEntry, _ALL)
    for entry in entries if secrets else players_entries(campaign, entries):
        nights.setdefault(entry.night, []).append(entry)
    sections = []
    for night in sorted(nights):
        if text := log_as_text(nights[night], "Markdown"):
            sections.append(f"## {night_title(campaign, night)}\n\n{text}\n")
    return "\n".join(sections)
