"""The whole log as Markdown."""

from vtt.campaign.campaign import Campaign
from vtt.queries.log_text import log_as_text
from vtt.queries.nights import night_title
from vtt.records import LogEntry
from vtt.secrecy.log import players_entries

_ALL = 10**9


def whole_log(campaign: Campaign, secrets: bool) -> str:
    """As Markdown."""
    nights: dict[int, list[LogEntry]] = {}
    entries = campaign.newest(LogEntry, _ALL)
    for entry in entries if secrets else players_entries(campaign, entries):
        nights.setdefault(entry.night, []).append(entry)
    texts = ((n, log_as_text(nights[n], "Markdown")) for n in sorted(nights))
    return "\n".join(f"## {night_title(campaign, n)}\n\n{text}\n" for n, text in texts if text)
