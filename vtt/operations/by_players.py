"""Marking in the log what a player has changed on their own sheet."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from rules.actions.log_lines import Line
from rules.actions.report import describe
from vtt.campaign.campaign import Campaign
from vtt.operations.log import write_log
from vtt.records.log import LogEntry
from vtt.text.names import from_phone


@contextmanager
def changed_by_player(
    campaign: Campaign, hero_id: int, title: str, remarks: Iterable[str] = ()
) -> Iterator[None]:
    """Make one step of some operations, whose first log entry says that a player made them.

    If they log nothing, or only a part, the rest is added. `remarks` are for the GM alone.
    """
    before = campaign.sheet(hero_id)
    with campaign.step(title) as edit:
        yield
        if not edit.changes:
            return
        entries = [each.after for each in edit.changes if isinstance(each.after, LogEntry)]
        told = {line.text for entry in entries for line in entry.lines}
        changes = describe(before, campaign.sheet(hero_id))
        is_action = any(entry.replay for entry in entries)
        lines = [] if is_action else [line for line in changes if line.text not in told]
        lines += [*map(Line, remarks), Line(from_phone(before.name))]
        if not entries:
            write_log(campaign, title, lines)
            return
        first = entries[0]
        words = " ".join([first.words, *(line.text.casefold() for line in lines)])
        edit.put(replace(first, lines=(*first.lines, *lines), words=words))
