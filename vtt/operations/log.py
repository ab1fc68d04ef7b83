"""Writing to the log, as part of the step that the entry tells of."""

import time
from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.cup import Line
from vtt.campaign.campaign import Campaign
from vtt.queries.nights import last_night, tonight
from vtt.records import LogEntry, Replay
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
            edit.new_id(),
            time.time(),
            campaign.settings.clock,
            title,
            lines,
            scene_id,
            public,
            replay,
            tray=bool(replay and replay.roll),
            public_title=title if public_title is None else public_title,
            night=night or tonight(campaign),
            words=" ".join([title, *(line.text for line in lines)]).casefold(),
        )
        edit.add(entry := reworded(entry, players_wording(campaign)))
    return entry


def reword_log(campaign: Campaign, names: Iterable[str]) -> None:
    """Write today's public names into the entries that mention those true ones.

    The disguise then outlasts its character, who may be renamed or taken off the map.
    """
    stems = {unnumbered(name).casefold() for name in names}
    words = stems | {group_name([stem]) for stem in stems}
    found = {e.id: e for word in words for e in campaign.newest(LogEntry, _ALL, words=(word,))}
    reword = players_wording(campaign)
    with campaign.step("Reword the log") as edit:
        edit.put(*(new for e in found.values() if (new := reworded(e, reword)) != e))


def set_entries_public(campaign: Campaign, entry_ids: Iterable[int], public: bool) -> None:
    """Put entries into the players' log, or take them out of it."""
    with campaign.step("Tell the players" if public else "Keep from the players") as edit:
        edit.put(*(replace(campaign.get(LogEntry, each), public=public) for each in entry_ids))


def write_story(campaign: Campaign, text: str) -> None:
    """The GM's or a player's own words, between the rolls."""
    if text := text.strip():
        with campaign.step("Add story text"):
            told = disguiser(campaign, any_case=False)(without_secrets(text).strip())
            write_log(campaign, "", [Line(text, "story", told)], public=bool(told))


def begin_night(campaign: Campaign) -> None:
    night = last_night(campaign) + 1
    write_log(campaign, f"Game night {night} begins", public=True, night=night)
