"""Rolls from the dice tray."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import TRAY_LABEL, Answer, Cup, Line, Waiting
from rules.actions.requests import Roll, just
from rules.dice.nodes import Ref, walk
from rules.dice.parse import parse
from rules.dice.prepare import prepare
from rules.dice.real_dice import is_test
from rules.numbers import Number, show_number
from vtt.campaign.campaign import Campaign
from vtt.operations.log import write_log
from vtt.queries.corrections import snapshots
from vtt.records import LogEntry, Replay, TrayRoll
from vtt.secrecy.prompts import public_prompts
from vtt.secrecy.replaying import answers_since, replay_cup
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import is_known


def roll_in_tray(campaign: Campaign, scene_id: int | None, roll: TrayRoll, cup: Cup) -> LogEntry:
    text = " ".join(roll.text.split())
    roller = None if roll.character is None else campaign.sheet(roll.character).who
    # A roll that reads no field is nobody's, unless it is named for them.
    reads = any(isinstance(node, Ref) for node in walk(parse(roll.text)))
    if not (reads or (roller and roller.name == roll.name)):
        roll = replace(roll, character=None)
    sheet = None if roll.character is None else campaign.sheet(roll.character)
    dice = prepare(roll.text, sheet)

    request = Roll(TRAY_LABEL, dice, sheet.who if sheet else None)
    apparent = request
    # An enemy's fields are the GM's secret, and a total beside its dice would spell them out.
    public = not roll.secret
    if sheet and roll.character is not None:
        apparent = Roll(TRAY_LABEL, prepare(roll.text, apparent_sheet(sheet)), sheet.who)
        public = public and sheet.who.open and is_known(campaign, scene_id, roll.character)
    asked_before = len(cup.transcript)
    with public_prompts(campaign, cup, partial(just, apparent) if public else None):
        total = cup.play(just(request))
    answers = answers_since(cup, asked_before)
    lines = [replace(line, public=line.text) for line in cup.lines]
    shown = told = _result(request, total)
    retold = None
    if apparent != request:
        told, retold = _retell(apparent, answers, shown)
    before = snapshots(campaign, [] if roll.character is None else [roll.character])
    replay = Replay(
        answers,
        roll=replace(roll, total=show_number(total), shown=shown),
        before=before,
        after=before,
        retold=retold,
    )
    name = roll.name or text
    return write_log(campaign, f"{name}: {shown}", lines, None, public, replay, f"{name}: {told}")


def _result(request: Roll, total: Number) -> str:
    if is_test(request.dice):
        return "success" if total == 1 else "failure"
    return show_number(total)


def _retell(apparent: Roll, answers: Sequence[Answer], shown: str) -> tuple[str, tuple[Line, ...]]:
    """Return the players' result and working for a roll that a secret condition changed.

    They get the total that they would work out themselves. A test's outcome is the true one.
    """
    cup = replay_cup(answers)
    try:
        expected = _result(apparent, cup.play(just(apparent)))
    except Waiting:  # the secret changed the dice themselves
        return shown, ()
    if is_test(apparent.dice) and expected != shown:
        return shown, ()
    return expected, tuple(Line("", line.kind, line.text) for line in cup.lines)
