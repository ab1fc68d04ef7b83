"""The log as the players have it. Their screen, the export and the clipboard all read this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rules.actions.cup import Line
from vtt.public_names import players_wording
from vtt.records import LogEntry

if TYPE_CHECKING:
    from vtt.campaign import Campaign


def players_entries(campaign: Campaign, entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
    """Yield the public entries, made afresh with only the words that the players may read.

    They are reworded on each reading, since a public name may have been given since.
    """
    reword = players_wording(campaign)
    for entry in entries:
        if not entry.public or entry.undone or entry.corrected:
            continue
        retold = entry.replay.retold if entry.replay else None
        lines = entry.lines if retold is None else retold
        told = tuple(Line(text, line.kind) for line in lines if (text := reword(line.public)))
        title = reword(entry.public_title)
        yield LogEntry(entry.id, entry.time, entry.clock, title, told, night=entry.night)
