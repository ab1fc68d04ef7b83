"""Rolls from the dice tray."""

from msgspec.structs import replace

from rules.actions.cup import TRAY_LABEL, Cup
from rules.actions.requests import Roll, just
from rules.dice.nodes import Ref, walk
from rules.dice.parse import parse
from rules.dice.prepare import prepare
from rules.dice.typed import is_test
from rules.numbers import show_number
from vtt.campaign import Campaign
from vtt.operations.actions import snapshots
from vtt.operations.log import write_log
from vtt.records import LogEntry, Replay, TrayRoll
from vtt.seen import is_known


def roll_in_tray(campaign: Campaign, scene_id: int | None, roll: TrayRoll, cup: Cup) -> LogEntry:
    text = " ".join(roll.text.split())
    roller = None if roll.character is None else campaign.sheet(roll.character).who
    # A roll that reads no field is nobody's, unless it is named for them.
    reads = any(isinstance(node, Ref) for node in walk(parse(roll.text)))
    if not (reads or (roller and roller.name == roll.name)):
        roll = replace(roll, character=None)
    sheet = None if roll.character is None else campaign.sheet(roll.character)
    dice = prepare(roll.text, sheet)

    asked_before = len(cup.transcript)
    total = show_number(cup.play(just(Roll(TRAY_LABEL, dice, sheet.who if sheet else None))))
    # A monster's fields are the GM's secret, and a total beside its dice would spell them out.
    public = not roll.secret and (sheet is None or sheet.who.hero)
    lines = [replace(line, public=line.text) for line in cup.lines]
    shown = ("success" if total == "1" else "failure") if is_test(dice) else total
    title = f"{roll.name or text}: {shown}"
    before = snapshots(campaign, [] if roll.character is None else [roll.character])
    replay = Replay(
        tuple(cup.transcript[asked_before:]),
        roll=replace(roll, total=total, shown=shown),
        before=before,
        after=before,
    )
    public = public and (roll.character is None or is_known(campaign, scene_id, roll.character))
    return write_log(campaign, title, lines, None, public, replay)


def tray_rolls(campaign: Campaign, limit: int) -> list[tuple[TrayRoll, LogEntry]]:
    """The newest first."""
    entries = campaign.newest(LogEntry, limit, tray=True, undone=False, corrected=False)
    return [(each.replay.roll, each) for each in entries if each.replay and each.replay.roll]
