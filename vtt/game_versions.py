"""Which version of its game a campaign was saved with, and bringing it up to the installed one.

A GM's own game is stored whole in its campaign. A shipped one is not, so that later releases can
mend it; the campaign keeps its outline instead.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from rules.errors import Refusal
from rules.numbers import listed
from rules.outline import Outline, read_outline
from rules.renaming import Renaming
from rules.rules_off import without_rules
from rules.spec import System
from rules.systems import Unreadable, outline_of, read_system, shipped_ids, system_text
from vtt.records import Character, Record, Settings

if TYPE_CHECKING:
    from vtt.campaign import Campaign

_MOST_NAMED = 6


@dataclass(frozen=True)
class Rules:
    """The system that a campaign is played by."""

    system: System
    trouble: str = ""  # why the game's own rules are off, if they are


def rules_of(campaign: Campaign) -> Rules:
    """Return the campaign's game, or its sheets alone if the game cannot be played."""
    settings = campaign.settings
    if settings.system_text:
        try:
            return Rules(read_system(settings.system_text))
        except Unreadable as refusal:
            trouble = f"Its system file has a mistake. {refusal.mistakes[0]}"
    elif settings.system not in shipped_ids():
        trouble = f"It plays “{settings.system}”, which this version lacks."
    elif (renaming := _pending_update(campaign)) and _outdated(campaign, renaming):
        trouble = "Its game has changed, and the file could not be updated. Open a copy of it."
    else:
        return Rules(read_system(system_text(settings.system)))
    return Rules(without_rules(settings.system, saved_outline(campaign)), trouble)


def saved_outline(campaign: Campaign) -> Outline:
    """Return the outline of the game that the campaign's values were written for."""
    settings = campaign.settings
    if settings.system_text:
        return outline_of(settings.system_text)
    kept = campaign.database.recall(_key(settings.system))
    return first_outline(settings.system) if kept is None else read_outline(kept)


def first_outline(game_id: str) -> Outline:
    """Return a shipped game as the first release had it, whose campaigns keep no outline."""
    outlines = (files("resources") / "first_outlines.json").read_bytes()
    return msgspec.json.decode(outlines, type=dict[str, Outline]).get(game_id, Outline())


def keep_outline(campaign: Campaign) -> None:
    """Record that the campaign's values are those of the installed version of its shipped game."""
    settings = campaign.settings
    if settings.system_text is None:
        outline = outline_of(system_text(settings.system))
        campaign.database.remember(_key(settings.system), msgspec.to_builtins(outline))


def follow_shipped_game(campaign: Campaign, back_up: Callable[[], object]) -> None:
    """Carry the campaign's values over to the installed version of its game, if that is another.

    It is no undo step, and the steps so far are carried over too: undo must not bring back a key
    that the game no longer has.
    """
    if (renaming := _pending_update(campaign)) is None:
        return
    changed = _outdated(campaign, renaming)
    try:
        if changed:
            back_up()
        with campaign.unrecorded() as edit:
            edit.put(*changed)
            campaign.history.rewrite(lambda record: carried(record, renaming))
            keep_outline(campaign)
            if news := news_of(renaming):
                campaign.bookmarks.set_news(f"This campaign’s game has been updated. {news}")
    except Refusal:
        return  # it opens with its rules off, and says why


def _pending_update(campaign: Campaign) -> Renaming | None:
    """Return how the installed shipped game differs from the campaign's version, if it does."""
    settings = campaign.settings
    if settings.system_text or settings.system not in shipped_ids():
        return None
    old, new = saved_outline(campaign), outline_of(system_text(settings.system))
    return None if old == new else Renaming(old, new)


def _outdated(campaign: Campaign, renaming: Renaming) -> list[Record]:
    """Return the records that the renaming changes, as they are to be."""
    records = [campaign.settings, *campaign.find(Character)]
    return [after for each in records if (after := carried(each, renaming)) != each]


def carried(record: Record, renaming: Renaming) -> Record:
    """Return a record with its game's keys as the new version has them."""
    if isinstance(record, Character):
        inputs = renaming.values(record.inputs)
        return replace(record, inputs=inputs, conditions=renaming.conditions(record.conditions))
    if isinstance(record, Settings):
        house_rules = renaming.house_rules(record.house_rules)
        favourites = (replace(each, roll=renaming.roll(each.roll)) for each in record.favourites)
        return replace(record, house_rules=house_rules, favourites=tuple(favourites))
    return record


def news_of(renaming: Renaming) -> str:
    """Say what could not be carried over as it was, or nothing."""
    sentences = []
    if gone := renaming.gone():
        sentences.append(f"It no longer has {_some(gone)}. What was stored for them is kept.")
    if reworked := renaming.reworked():
        sentences.append(f"{_some(reworked)} may now come out differently.")
    return " ".join(sentences)


def _some(labels: list[str]) -> str:
    if len(labels) > _MOST_NAMED:
        labels = [*labels[:_MOST_NAMED], f"{len(labels) - _MOST_NAMED} more"]
    return listed(labels)


def _key(game_id: str) -> str:
    return f"outline of {game_id}"
