"""Rolls from the dice tray."""

from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.log_lines import TRAY_LABEL, Line, Throw
from rules.actions.requests import Roll, just
from rules.actions.waiting import Waiting
from rules.dice.nodes import Ref, walk
from rules.dice.prepare import prepare
from rules.dice.real_dice import is_test
from rules.dice.typed import read_roll
from rules.numbers import Number, show_number
from vtt.campaign.campaign import Campaign
from vtt.operations.awaited_rolls import resting_on
from vtt.operations.log import write_log
from vtt.queries.corrections import snapshots
from vtt.records.log import LogEntry, Replay, TrayRoll
from vtt.secrecy.prompts import public_prompts
from vtt.secrecy.replaying import answers_since, replay_cup
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import is_known


def roll_in_tray(campaign: Campaign, scene_id: int | None, roll: TrayRoll, cup: Cup) -> LogEntry:
    """Roll what was typed in the tray, and return the log entry that is written of it."""
    typed = read_roll(roll.text)
    roll = replace(_with_true_roller(campaign, roll), secret=roll.secret or typed.secret)
    sheet = None if roll.character is None else campaign.sheet(roll.character)
    dice = prepare(typed.tree, sheet)

    request = Roll(TRAY_LABEL, dice, sheet.who if sheet else None)
    apparent = request  # as the players think it is, who know of no secret condition
    # An enemy's fields are the GM's secret, and a total beside its dice would spell them out.
    public = not roll.secret
    if sheet and roll.character is not None:
        apparent = Roll(TRAY_LABEL, prepare(typed.tree, apparent_sheet(sheet)), sheet.who)
        public = public and sheet.who.open and is_known(campaign, scene_id, roll.character)
    asked_before = len(cup.transcript)
    with (
        resting_on(campaign, scene_id, ()),
        public_prompts(campaign, cup, partial(just, apparent) if public else None),
    ):
        total = cup.play(just(request))
    answers = answers_since(cup, asked_before)
    lines = list(map(_told_in_full, cup.lines))
    shown = _result(request, total)
    told = shown
    retold = None
    if apparent != request:
        told, retold = _retell(apparent, replay_cup(answers, cup.thrown), shown)
    before = snapshots(campaign, [] if roll.character is None else [roll.character])
    replay = Replay(
        answers,
        roll=replace(roll, total=show_number(total), shown=shown),
        before=before,
        after=before,
        retold=retold,
    )
    name = ", ".join(filter(None, (roll.name, typed.label))) or " ".join(roll.text.split())
    title = f"{name}: {shown}"
    public_title = f"{name}: {told}"
    return write_log(
        campaign, title, lines, public=public, replay=replay, public_title=public_title
    )


def _told_in_full(line: Line) -> Line:
    return replace(line, public=line.text, public_throw=Throw("", line.dice, line.sum))


def _with_true_roller(campaign: Campaign, roll: TrayRoll) -> TrayRoll:
    """Return a roll without its character, unless it reads their fields or is named for them."""
    roller = None if roll.character is None else campaign.sheet(roll.character).who
    reads_a_field = any(isinstance(node, Ref) for node in walk(read_roll(roll.text).tree))
    if reads_a_field or (roller and roller.name == roll.name):
        return roll
    return replace(roll, character=None)


def _result(request: Roll, total: Number) -> str:
    """Return a total as it is shown: the number, or for a test its outcome."""
    if is_test(request.dice):
        return "success" if total == 1 else "failure"
    return show_number(total)


def _retell(apparent: Roll, cup: Cup, shown: str) -> tuple[str, tuple[Line, ...]]:
    """Return the players' result and working for a roll that a secret condition changed.

    They get the total that they would work out themselves. A test's outcome is the true one.
    """
    try:
        expected = _result(apparent, cup.play(just(apparent)))
    except Waiting:  # the secret changed the dice themselves
        return shown, ()
    if is_test(apparent.dice) and expected != shown:
        return shown, ()
    return expected, tuple(_told_in_full(line).for_players for line in cup.lines)
