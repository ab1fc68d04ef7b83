"""Writing to the log, as part of the step that the entry tells of."""

import time
from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.log_lines import Line
from vtt.campaign.campaign import Campaign
from vtt.queries.nights import last_night, tonight
from vtt.records.log import LogEntry, Replay
from vtt.secrecy.log import reworded
from vtt.secrecy.public_names import disguiser, players_wording
from vtt.text.names import group_name, unnumbered
from vtt.text.note_markup import without_secrets

_ALL = 10**9


def write_log(
    campaign: Campaign,
    title: str,
    lines: Iterable[Line] = (),
    scene_id: int | None = None,
    public: bool = False,
    replay: Replay | None = None,
    public_title: str | None = None,
    night: int = 0,
) -> LogEntry:
    """Add an entry. The players get each line's `public` words, and the title unless given one."""
    with campaign.step(title) as edit:
        lines = tuple(lines)
        entry = LogEntry(
            id=edit.new_id(),
            time=time.time(),
            clock=campaign.settings.clock,
            title=title,
            lines=lines,
            scene_id=scene_id,
            public=public,
            replay=replay,
            tray=bool(replay and replay.roll and not replay.roll.by_player),
            public_title=title if public_title is None else public_title,
            night=night or tonight(campaign),
            words=" ".join([title, *(line.text for line in lines)]).casefold(),
        )
        entry = reworded(entry, players_wording(campaign))
        edit.add(entry)
    return entry


def reword_log(campaign: Campaign, names: Iterable[str]) -> None:
    """Write today's public names into the entries that mention those true ones.

    The disguise then outlasts its character, who may be renamed or taken off the map.
    """
    stems = {unnumbered(name).casefold() for name in names}
    words = stems | {group_name([stem]) for stem in stems}
    found = {
        entry.id: entry
        for word in words
        for entry in campaign.newest(LogEntry, _ALL, words=(word,))
    }
    reword = players_wording(campaign)
    with campaign.step("Reword the log") as edit:
        entries = (reworded(entry, reword) for entry in found.values())
        edit.put(*(entry for entry in entries if entry != found[entry.id]))


def set_entries_public(campaign: Campaign, entry_ids: Iterable[int], public: bool) -> None:
    """Put entries into the players' log, or take them out of it."""
    with campaign.step("Tell the players" if public else "Keep from the players") as edit:
        edit.put(*(replace(campaign.get(LogEntry, each), public=public) for each in entry_ids))


def write_story(campaign: Campaign, text: str) -> None:
    """Add the GM's or a player's own words to the log, between the rolls."""
    if text := text.strip():
        with campaign.step("Add story text"):
            disguise = disguiser(campaign, any_case=False)
            told = disguise(without_secrets(text).strip())
            write_log(campaign, "", [Line(text, "story", told)], public=bool(told))


def begin_night(campaign: Campaign) -> None:
    """Start a new game night in the log."""
    night = last_night(campaign) + 1
    write_log(campaign, f"Game night {night} begins", public=True, night=night)
