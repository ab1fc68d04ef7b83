"""Changing a character's sheet, or the shared one: its values, its lists and its conditions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.report import describe, describe_hand
from rules.actions.requests import Roll, just
from rules.combat.condition_actions import actions_set_off
from rules.combat.order_kinds import order_kind
from rules.combat.timers import settled
from rules.dice.prepare import prepare
from rules.dice.values import as_number
from rules.errors import Refusal
from rules.numbers import listed
from rules.sheets.applied import MAX_ROUNDS, Applied
from rules.sheets.fields import stored_number
from rules.sheets.gear import with_added, with_taken
from rules.sheets.sheet import SHARED_ID, Sheet
from rules.sheets.values import Item
from rules.words import mid_sentence
from vtt.campaign.campaign import Campaign
from vtt.operations.log import write_log
from vtt.records.characters import Character, Fight
from vtt.secrecy.sheets import is_secret_condition
from vtt.secrecy.visibility import known_heroes
from vtt.text.names import clean_name

ALL_DEAD = "They are dead. To raise one, change its own sheet."


def save_sheet(campaign: Campaign, sheet: Sheet, clock: int | None = None) -> None:
    """Write a changed sheet to its character, with all that follows from its new conditions.

    `clock` is when the change took place, if not now.
    """
    with campaign.step(f"Change {sheet.name}") as edit:
        if sheet.who.id == SHARED_ID:
            if sheet.stored != campaign.settings.shared:
                edit.put(replace(campaign.settings, shared=dict(sheet.stored)))
            return
        character = campaign.get(Character, sheet.who.id)
        kind = order_kind(sheet.game.system.turns)
        mid_turn = any(kind.is_mid_turn(each.turns, character.id) for each in campaign.find(Fight))
        when = campaign.settings.clock if clock is None else clock
        before = campaign.sheet(character.id)
        sheet = settled(sheet, before, when, mid_turn)
        edit.set_off += actions_set_off(before, sheet, is_secret_condition)
        saved = replace(character, inputs=dict(sheet.stored), conditions=sheet.applied)
        if saved != character:  # any write has the board and the sight worked out again
            edit.put(saved)


def save_and_log(
    campaign: Campaign, title: str, sheets: Iterable[Sheet], rolled: Iterable[Line] = ()
) -> None:
    """Save sheets, and log what has changed on them after the lines that were `rolled`."""
    with campaign.step(title):
        lines = list(rolled)
        for sheet in sheets:
            lines += describe(campaign.sheet(sheet.who.id), sheet)
            save_sheet(campaign, sheet)
        if lines:
            write_log(campaign, title, lines)


def type_value(campaign: Campaign, character_id: int, key: str, text: str) -> None:
    """Type text into a field. A change to what runs down in play, such as hit points, is logged."""
    sheet = campaign.sheet(character_id).with_typed(key, text)
    with campaign.step(f"Change {sheet.name}’s {sheet.label(key).lower()}") as edit:
        if sheet.runs_down(key):
            save_and_log(campaign, edit.label, [sheet])
        else:
            save_sheet(campaign, sheet)


def rolled_amount(amount: str, cup: Cup) -> int:
    """Return what an amount such as "2d6" or "5" comes to, which is never less than 0."""
    return max(0, math.floor(cup.play(just(Roll("amount", prepare(amount))))))


def type_for_all(
    campaign: Campaign,
    character_ids: Sequence[int],
    key: str,
    text: str,
    rolled: Sequence[Line] = (),
    raises_the_dead: bool = False,
) -> None:
    """Type the same text into a field of several sheets. The dead get no hit points by it."""
    sheets = []
    lines = list(rolled)
    for before in map(campaign.sheet, character_ids):
        after = before.with_typed(key, text)
        if before.out and not raises_the_dead and _revives(before, after):
            lines.append(left_out(before))
        else:
            sheets.append(after)
    if not sheets:
        raise Refusal(ALL_DEAD)
    title = f"{text} {sheets[0].label(key).lower()} for {whom(sheets)}"
    save_and_log(campaign, title, sheets, lines)


def whom(sheets: Sequence[Sheet]) -> str:
    """Return the names of a few characters, or the number of many."""
    names = [sheet.name for sheet in sheets]
    return listed(names) if len(names) <= 3 else f"{len(names)} characters"


def left_out(dead: Sheet) -> Line:
    return Line(f"{dead.name} is {dead.stopped_by.lower()}, and is left out")


def _revives(before: Sheet, after: Sheet) -> bool:
    """Return whether a change raises one of the dead, or is a step towards that."""
    gained = as_number(after.value("hp") or 0) - as_number(before.value("hp") or 0)
    return not after.out or gained > 0


def set_list(
    campaign: Campaign, character_id: int, key: str, items: Sequence[Mapping[str, Any]]
) -> None:
    sheet = campaign.sheet(character_id)
    with campaign.step(f"Change {sheet.name}’s {sheet.label(key).lower()}"):
        save_sheet(campaign, sheet.with_value(key, [dict(item) for item in items]))


def add_item(campaign: Campaign, character_id: int, key: str, item: Mapping[str, Any]) -> None:
    """Add an item to a list. It never takes the place of the one in hand.

    It does go into a hand that is empty, or that has only what every new sheet starts with.
    """
    sheet = campaign.sheet(character_id)
    items = [*(each.stored for each in sheet.items(key)), item]
    if held := sheet.specs[key].held:
        if key in sheet.stored and any(each.value(held) for each in sheet.items(key)):
            items[-1] = {**item, held: False}
        else:
            items = _with_one_held(items, held, len(items) - 1)
    _set_list_and_log_hand(campaign, character_id, key, items)


def remove_item(campaign: Campaign, character_id: int, key: str, place: int) -> None:
    items = campaign.sheet(character_id).items(key)
    kept = [item.stored for at, item in enumerate(items) if at != place]
    _set_list_and_log_hand(campaign, character_id, key, kept)


def take_in_hand(campaign: Campaign, character_id: int, key: str, place: int) -> None:
    """Make the item at a place in a list the one in hand."""
    sheet = campaign.sheet(character_id)
    items = _with_one_held([item.stored for item in sheet.items(key)], sheet.specs[key].held, place)
    _set_list_and_log_hand(campaign, character_id, key, items)


def _with_one_held(
    items: Sequence[Mapping[str, Any]], held: str, place: int
) -> list[Mapping[str, Any]]:
    return [{**item, held: at == place} for at, item in enumerate(items)]


def _set_list_and_log_hand(
    campaign: Campaign, character_id: int, key: str, items: Sequence[Mapping[str, Any]]
) -> None:
    before = campaign.sheet(character_id)
    with campaign.step(f"Change {before.name}’s {before.label(key).lower()}") as edit:
        set_list(campaign, character_id, key, items)
        if lines := describe_hand(before, campaign.sheet(character_id), key):
            write_log(campaign, edit.label, lines)


def give_item(
    campaign: Campaign, giver_id: int, key: str, place: int, taker_id: int, count: int | None = None
) -> None:
    """Move the item at a place in one character's list to another's, where it is not in hand.

    `count` is how many of a stack, if not all.
    """
    giver = campaign.sheet(giver_id)
    taker = campaign.sheet(taker_id)
    items = giver.items(key)
    if giver_id == taker_id or place >= len(items):
        return
    given = items[place]
    assert isinstance(given, Item)
    poorer, taken = with_taken(given, count)
    what = given.name if count is None else f"{count} × {given.name}"
    with campaign.step(f"{taker.name} takes {what} from {giver.name}") as edit:
        save_sheet(campaign, poorer)
        save_sheet(campaign, with_added(taker, key, taken))
        known = {hero.id for hero in known_heroes(campaign)}
        lines = describe_hand(giver, campaign.sheet(giver_id), key)
        write_log(campaign, edit.label, lines, public=known >= {giver_id, taker_id})


def change_count(campaign: Campaign, character_id: int, key: str, place: int, by: int) -> None:
    """Add to a stack or take from it. An empty one stays on the list."""
    sheet = campaign.sheet(character_id)
    item = sheet.items(key)[place]
    stacks = sheet.specs[key].stacks
    count = stored_number(max(0, as_number(item.value(stacks) or 0) + by))
    with campaign.step(f"Change {sheet.name}’s {item.name}"):
        save_sheet(campaign, sheet.with_item(key, place, **{stacks: count}))


def add_condition(
    campaign: Campaign,
    character_ids: Iterable[int],
    name: str,
    rounds: int | None = None,
    secret: bool = False,
) -> None:
    """Put a condition on characters, for some rounds or until it is removed, but on none immune."""
    condition = Applied(clean_name(name), rounds, secret=secret)
    if rounds is not None and not 0 < rounds <= MAX_ROUNDS:
        raise Refusal(f"A condition can last from 1 to {MAX_ROUNDS:,} rounds.")
    sheets = [campaign.sheet(each) for each in character_ids]
    immune = [each for each in sheets if each.is_immune_to(condition.name)]
    system = campaign.game.system
    label = mid_sentence(system.condition(system.condition_name(condition.name)).label)
    if immune and immune == sheets:
        raise Refusal(f"{whom(immune)} cannot be {label}, being immune.")
    lines = [Line(f"{each.name} cannot be {label}, being immune") for each in immune]
    changed = [each.with_condition(condition) for each in sheets]
    save_and_log(campaign, f"Add {condition.name}", changed, lines)


def reveal_condition(campaign: Campaign, character_ids: Iterable[int], name: str) -> None:
    """Let the players see a condition that was secret. Its rounds and its timer run on."""
    label = campaign.game.system.condition(name).label
    with campaign.step(f"Show the players {label}"):
        for sheet in map(campaign.sheet, character_ids):
            shown = (
                replace(held, secret=False) if held.name == name else held for held in sheet.applied
            )
            save_sheet(campaign, sheet.with_conditions(shown))


def remove_condition(campaign: Campaign, character_ids: Iterable[int], name: str) -> None:
    changed = [campaign.sheet(each).without_condition(name) for each in character_ids]
    save_and_log(campaign, f"Remove {campaign.game.system.condition(name).label}", changed)
