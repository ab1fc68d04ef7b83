"""The log as the players have it. Their screen, the export and the clipboard all read this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from msgspec.structs import replace

from rules.actions.log_lines import Line
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token
from vtt.records.log import LogEntry
from vtt.secrecy.numbering import copy_number
from vtt.secrecy.public_names import players_wording, public_name
from vtt.text.names import lone_names, with_names


def is_told(entry: LogEntry) -> bool:
    """Return whether the players' log has an entry: it is public, and still stands."""
    return entry.public and not (entry.undone or entry.corrected)


def newest_told(campaign: Campaign, limit: int) -> Sequence[LogEntry]:
    """Return the latest entries that `is_told` holds for, the newest first. No other is read."""
    return campaign.newest(LogEntry, limit, public=True, undone=False, corrected=False)


def players_entries(campaign: Campaign, entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
    """Yield the public entries, made afresh with only the words that the players may read.

    They are reworded as they are read: the first release left true names and marks in them.
    """
    wording = players_wording(campaign)
    lone_on = cache(partial(_lone_on, campaign))

    def reword(scene_id: int | None, text: str) -> str:
        return with_names(wording(text), lone_on(scene_id))

    for entry in entries:
        if not is_told(entry):
            continue
        entry = reworded(entry, partial(reword, entry.scene_id))
        told = tuple(
            Line(line.public, line.kind, public_throw=line.public_throw, fate=line.fate)
            for line in public_lines(entry)
        )
        yield LogEntry(
            id=entry.id,
            time=entry.time,
            clock=entry.clock,
            title=entry.public_title,
            lines=told,
            night=entry.night,
        )


def public_lines(entry: LogEntry) -> list[Line]:
    """Return the lines of which the players are told: as retold, if a secret had a part."""
    retold = entry.replay.retold if entry.replay else None
    return [line for line in (entry.lines if retold is None else retold) if line.public]


def _lone_on(campaign: Campaign, scene_id: int | None) -> dict[str, str]:
    """Return "Ogre" for "Ogre 1" if the players have met no other there: a number hints at more."""
    tokens = campaign.find(Token, scene_id=scene_id)
    present = (campaign.get(Character, token.character_id) for token in tokens)
    return lone_names(public_name(each) for each in present if each.met and copy_number(each))


def reworded(entry: LogEntry, reword: Callable[[str], str]) -> LogEntry:
    """Return an entry with its public words put through `reword`. Story text stays as told."""

    def one_line(line: Line) -> Line:
        if throw := line.public_throw:
            throw = replace(throw, heading=reword(throw.heading), sum=reword(throw.sum))
        fate = line.fate and replace(line.fate, name=reword(line.fate.name))
        return replace(line, public=reword(line.public), public_throw=throw, fate=fate)

    def each_line(lines: Iterable[Line]) -> tuple[Line, ...]:
        return tuple(line if line.kind == "story" else one_line(line) for line in lines)

    replay = entry.replay
    if replay and replay.retold:
        replay = replace(replay, retold=each_line(replay.retold))
    title = reword(entry.public_title)
    return replace(entry, public_title=title, lines=each_line(entry.lines), replay=replay)
