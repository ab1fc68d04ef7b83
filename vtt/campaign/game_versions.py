"""Which version of its game a campaign was saved with, and bringing it up to the installed one.

A GM's own game is stored whole in its campaign. A shipped one is not, so that later releases can
mend it; the campaign keeps its outline instead.
"""

from __future__ import annotations

from importlib.resources import files

import msgspec
from msgspec.structs import replace

from rules.loading.rules_off import without_rules
from rules.loading.system_files import (
    UnreadableSystem,
    outline_of,
    read_system,
    shipped_ids,
    system_text,
)
from rules.numbers import listed
from rules.schema.outline import GameOutline, read_outline
from rules.schema.system import System
from rules.sheets.renaming import Renaming
from vtt.records.base import Record
from vtt.records.characters import Character
from vtt.records.settings import Settings
from vtt.store.editing import Editor

_MOST_NAMED = 6


class Rules(msgspec.Struct, frozen=True):
    """The system that a campaign is played by."""

    system: System
    trouble: str = ""  # why the game's own rules are off, if they are


def settings_of(campaign: Editor) -> Settings:
    """Return the campaign's one record of settings."""
    found = campaign.find(Settings)
    if not found:
        raise campaign.database.damaged()
    return found[0]


def rules_of(campaign: Editor) -> Rules:
    """Return the campaign's game, or its sheets alone if the game cannot be played."""
    settings = settings_of(campaign)
    if settings.system_text:
        try:
            return Rules(read_system(settings.system_text))
        except UnreadableSystem as refusal:
            trouble = f"Its system file has a mistake. {refusal.mistakes[0]}"
    elif settings.system not in shipped_ids():
        trouble = f"It plays “{settings.system}”, which this version lacks."
    elif _has_outdated_records(campaign):
        trouble = "Its game has changed, and the file could not be updated. Open a copy of it."
    else:
        return Rules(read_system(system_text(settings.system)))
    return Rules(without_rules(settings.system, saved_outline(campaign)), trouble)


def saved_outline(campaign: Editor) -> GameOutline:
    """Return the outline of the game that the campaign's values were written for."""
    settings = settings_of(campaign)
    if settings.system_text:
        return outline_of(settings.system_text)
    kept = campaign.database.recall(_outline_key(settings.system))
    return first_outline(settings.system) if kept is None else read_outline(kept)


def first_outline(game_id: str) -> GameOutline:
    """Return a shipped game as the first release had it, whose campaigns keep no outline."""
    outlines = (files("resources") / "first_outlines.json").read_bytes()
    return msgspec.json.decode(outlines, type=dict[str, GameOutline]).get(game_id, GameOutline())


def keep_outline(campaign: Editor) -> None:
    """Record that the campaign's values are those of the installed version of its shipped game."""
    settings = settings_of(campaign)
    if settings.system_text is None:
        outline = outline_of(system_text(settings.system))
        campaign.database.remember(_outline_key(settings.system), msgspec.to_builtins(outline))


def pending_update(campaign: Editor) -> Renaming | None:
    """Return how the installed shipped game differs from the campaign's version, if it does."""
    settings = settings_of(campaign)
    if settings.system_text or settings.system not in shipped_ids():
        return None
    old = saved_outline(campaign)
    new = outline_of(system_text(settings.system))
    return None if old == new else Renaming(old, new)


def outdated_records(campaign: Editor, renaming: Renaming) -> list[Record]:
    """Return the records that the renaming changes, as they are to be."""
    records = [settings_of(campaign), *campaign.find(Character)]
    updated = (carried(record, renaming) for record in records)
    return [new for old, new in zip(records, updated, strict=True) if new != old]


def _has_outdated_records(campaign: Editor) -> bool:
    renaming = pending_update(campaign)
    return renaming is not None and bool(outdated_records(campaign, renaming))


def carried(record: Record, renaming: Renaming) -> Record:
    """Return a record with its game's keys as the new version has them."""
    if isinstance(record, Character):
        inputs = renaming.values(record.inputs)
        return replace(record, inputs=inputs, conditions=renaming.conditions(record.conditions))
    if isinstance(record, Settings):
        house_rules = renaming.house_rules(record.house_rules)
        favourites = (replace(each, roll=renaming.roll(each.roll)) for each in record.favourites)
        shared = renaming.shared(record.shared)
        return replace(record, house_rules=house_rules, favourites=tuple(favourites), shared=shared)
    return record


def news_of(renaming: Renaming) -> str:
    """Say what could not be carried over as it was, or nothing."""
    sentences = []
    if gone := renaming.gone():
        sentences.append(f"It no longer has {_list_some(gone)}. What was stored for them is kept.")
    if reworked := renaming.reworked():
        sentences.append(f"{_list_some(reworked)} may now come out differently.")
    return " ".join(sentences)


def _list_some(labels: list[str]) -> str:
    if len(labels) > _MOST_NAMED:
        labels = [*labels[:_MOST_NAMED], f"{len(labels) - _MOST_NAMED} more"]
    return listed(labels)


def _outline_key(game_id: str) -> str:
    return f"outline of {game_id}"
