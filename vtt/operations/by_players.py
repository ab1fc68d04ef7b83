"""Marking what a player has done from their phone, in the GM's log and in the undo history."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from rules.actions.log_lines import Line, Throw
from rules.actions.report import describe
from vtt.campaign.campaign import Campaign
from vtt.operations.log import write_log
from vtt.queries.lengths import show_length
from vtt.records.characters import Token
from vtt.records.log import LogEntry, Witnessed
from vtt.secrecy.log import public_lines
from vtt.store.editing import Edit
from vtt.text.names import from_phone

PLAYERS_STEP = "phone"  # the kind of their undo steps
_UNJUDGED = "Nobody has set the difficulty, so the verdict is yours"


@contextmanager
def players_step(campaign: Campaign, hero_id: int, title: str = "") -> Iterator[Edit]:
    """Make one step of some operations, whose label and chief log entry name a hero's phone.

    Without a title, the first operation names the step.
    """
    name = campaign.sheet(hero_id).name
    whose = f"{name}’s phone: "
    with campaign.step(title, PLAYERS_STEP) as edit:
        yield edit
        edit.label = whose + edit.label.removeprefix(whose)  # these steps nest too
        if entries := _entries_of(edit):
            chosen = (each for each in entries if not (each.replay and each.replay.automatic))
            _add_lines(edit, next(chosen, entries[0]), [Line(from_phone(name))])


@contextmanager
def changed_by_player(
    campaign: Campaign, hero_id: int, title: str, remarks: Iterable[str] = ()
) -> Iterator[None]:
    """Make a player's changes to their own sheet as one `players_step`.

    If they log nothing, or only a part, the rest is added. `remarks` are for the GM alone.
    """
    before = campaign.sheet(hero_id)
    with players_step(campaign, hero_id, title) as edit:
        yield
        if not edit.changes:
            return
        entries = _entries_of(edit)
        told = {line.text for entry in entries for line in entry.lines}
        changes = describe(before, campaign.sheet(hero_id))
        is_action = any(entry.replay for entry in entries)
        lines = [] if is_action else [line for line in changes if line.text not in told]
        lines += map(Line, remarks)
        if entries:
            _add_lines(edit, entries[0], lines)
        else:
            write_log(campaign, title, lines)


@contextmanager
def rolled_by_player(
    campaign: Campaign, adjustments: Sequence[str], lacks_difficulty: bool
) -> Iterator[None]:
    """Make a player's action one step, whose entry tells the GM what the player has adjusted.

    Of one that `lacks_difficulty`, everyone is told only the dice and their total.
    """
    with campaign.step("") as edit:
        yield
        entries = (each for each in _entries_of(edit) if each.replay and not each.replay.automatic)
        entry = next(entries, None)
        if entry is None:
            return
        remarks = [Line(f"Set by the player: {', '.join(adjustments)}")] if adjustments else []
        if lacks_difficulty and any(line.kind == "roll" for line in entry.lines):
            entry = _without_verdict(entry)
            remarks.append(Line(_UNJUDGED))
        _add_lines(edit, entry, remarks)


def _without_verdict(entry: LogEntry) -> LogEntry:
    """Return an entry that has its rolls, and nothing of what a default made of them."""
    replay = entry.replay
    assert replay is not None
    thrown = [line.for_players for line in public_lines(entry) if line.public_throw]
    totals = (each.text[1:] for each in replay.answers if each.text.startswith("="))  # from paper
    rolls = tuple(thrown or (Line("", "result", f"Called: {each}") for each in totals))
    seen = replay.witnessed and Witnessed(replay.witnessed.aims)
    first = next(place for place, line in enumerate(entry.lines) if line.kind == "roll")
    untested = [_without_test(line, line.public_throw) for line in entry.lines if line.public_throw]
    called = () if untested else (replace(line, text=line.public) for line in rolls)
    changes = (line for line in entry.lines[first:] if line.kind != "roll" and line.about)
    lines = (*entry.lines[:first], *untested, *called, *changes)
    words = " ".join([entry.title, *(line.text for line in lines)]).casefold()
    replay = replace(replay, retold=rolls, witnessed=seen)
    return replace(entry, lines=lines, words=words, replay=replay)


def _without_test(line: Line, throw: Throw) -> Line:
    text = f"{throw.heading}: {throw.sum}" if throw.sum else line.public
    return replace(line, text=text, sum=text, dice=throw.dice)


@contextmanager
def moved_by_player(campaign: Campaign, token: Token) -> Iterator[None]:
    """Make a player's move as one `players_step`. In a fight the GM's log always has it.

    Outside one it is left out, or a party that explores would bury the rolls.
    """
    with players_step(campaign, token.character_id) as edit:
        yield
        moved = campaign.maybe(Token, token.id)
        if not (moved and moved.at != token.at and campaign.fight(token.scene_id)):
            return
        if not _entries_of(edit):
            grid = campaign.board(token.scene_id).grid
            cells = round(grid.length([token.at, *moved.way, moved.at]), 1 if grid.exact else 0)
            length = show_length(campaign, token.scene_id, cells)
            name = campaign.sheet(token.character_id).name
            write_log(campaign, f"{name} moves {length}", scene_id=token.scene_id)


def _entries_of(edit: Edit) -> list[LogEntry]:
    """Return the entries that a step has written, or has carried on under a new title."""
    return [
        change.after
        for change in edit.changes
        if isinstance(change.before, LogEntry) and isinstance(change.after, LogEntry)
        if change.before.undone or change.before.title != change.after.title
    ]


def _add_lines(edit: Edit, entry: LogEntry, lines: Sequence[Line]) -> None:
    """Add to an entry those of some lines that it lacks."""
    lines = [each for each in lines if each not in entry.lines]
    words = " ".join([entry.words, *(line.text.casefold() for line in lines)])
    edit.put(replace(entry, lines=(*entry.lines, *lines), words=words))
