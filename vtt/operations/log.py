"""Writing to the log, as part of the step that the entry tells of."""

import time
from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.cup import Line
from vtt.campaign import Campaign
from vtt.nights import last_night, tonight
from vtt.note_marks import open_pieces
from vtt.public_names import disguiser
from vtt.records import LogEntry, Replay


def write_log(
    campaign: Campaign,
    title: str,
    lines: Iterable[Line] = (),
    scene_id: int | None = None,
    public: bool = False,
    replay: Replay | None = None,
    night: int = 0,
) -> LogEntry:
    with campaign.step(title) as edit:
        disguised = disguiser(campaign)
        lines = tuple(replace(line, public=disguised(line.public)) for line in lines)
        when = edit.new_id(), time.time(), campaign.settings.clock
        entry = LogEntry(*when, title, lines, scene_id, public, replay)
        entry = replace(entry, tray=bool(replay and replay.roll), public_title=disguised(title))
        words = " ".join([title, *(line.text for line in lines)]).casefold()
        edit.add(entry := replace(entry, night=night or tonight(campaign), words=words))
    return entry


def write_story(campaign: Campaign, text: str) -> None:
    """The GM's or a player's own words, between the rolls."""
    if text := text.strip():
        with campaign.step("Add story text"):
            told = "".join(open_pieces(text)).strip()
            write_log(campaign, "", [Line(text, "story", told)], public=bool(told))


def begin_night(campaign: Campaign) -> None:
    night = last_night(campaign) + 1
    write_log(campaign, f"Game night {night} begins", public=True, night=night)
