"""Passing the turn on, and what the start and end of a turn do."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.order import Order, Slot, Used
from rules.combat.phases import dealt_afresh
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import run_automatic
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.settings import advance_clock
from vtt.operations.sheets import run_down, save_sheet
from vtt.records import Fight
from vtt.secrecy.visibility import may_tell_of

_NEXT_TURN = "next_turn"
_MOST_LOST = 500


def fight_on(campaign: Campaign, scene_id: int) -> Fight:
    if (fight := campaign.fight(scene_id)) is None:
        raise Refusal("There is no fight on this scene. Start one in the Initiative pane.")
    return fight


def save_order(campaign: Campaign, scene_id: int, order: Order) -> None:
    fight = fight_on(campaign, scene_id)
    with campaign.step("Change the turn order") as edit:
        edit.put(replace(fight, turns=order))
        rounds = order.round - fight.turns.round
        advance_clock(campaign, rounds * campaign.game.system.turns.round_seconds)


def next_turn(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    with campaign.step("Next turn", f"{_NEXT_TURN} {scene_id}"):
        if not pass_turn(campaign, scene_id, cup):
            raise Refusal("Nobody is left to take a turn.")


def previous_turn(campaign: Campaign, scene_id: int) -> None:
    """Straight after Next this takes it back whole, bleeding and all. Later it only goes back."""
    last = campaign.history.next(undone=False)
    if last and last.kind == f"{_NEXT_TURN} {scene_id}":
        campaign.undo()
        return
    order = fight_on(campaign, scene_id).turns.stepped(
        -1, lambda slot: _takes_turns(campaign, slot) and not slot.lost
    )
    if order is None:
        raise Refusal("This is the fight's first turn.")
    with campaign.step("Previous turn"):
        save_order(campaign, scene_id, order)


def spend_turns(campaign: Campaign, scene_id: int, character_ids: Iterable[int], cup: Cup) -> None:
    """These take this round's turn together, now: it begins and ends, and is then skipped."""
    keys = set(map(str, character_ids))
    turn_start = campaign.game.system.turns.turn_start
    for slot in fight_on(campaign, scene_id).turns.slots:
        if not keys & set(slot.members):
            continue
        order = fight_on(campaign, scene_id).turns
        now = order.round
        if any(key not in keys and not campaign.sheet(int(key)).out for key in slot.members):
            for key in keys & set(slot.members):  # the rest of their group still has its turn
                slot = slot.with_used(key, Used(now, lost=True))
            save_order(campaign, scene_id, order.with_slot(slot))
            continue
        spent = replace(slot, begun=now, ended=now, shared=now)
        save_order(campaign, scene_id, order.with_slot(spent))
        for key in slot.members:
            if slot.begun < now:
                run_automatic(campaign, scene_id, turn_start, int(key), cup)
            if slot.ended < now:
                run_down(campaign, int(key))


def pass_if_done(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    order = fight_on(campaign, scene_id).turns
    if order.current and order.current.shared == order.round:
        pass_turn(campaign, scene_id, cup)


def pass_turn(campaign: Campaign, scene_id: int, cup: Cup, leaving: Iterable[str] = ()) -> bool:
    """To the next turn that someone can use: one that a condition takes passes by itself."""
    meet_newcomers(campaign, scene_id)
    for _ in range(_MOST_LOST):
        if (slot := _step(campaign, scene_id, cup, leaving)) is None or not slot.lost:
            return slot is not None
    raise Refusal(f"Conditions take everyone’s turns, {_MOST_LOST} in a row. Remove one.")


def serve_out(campaign: Campaign, scene_id: int | None, character_id: int, cup: Cup) -> None:
    """Time enough has passed for all that was to take the character's next turns."""
    for held in campaign.sheet(character_id).taking_turns:
        save_sheet(campaign, campaign.sheet(character_id).without_condition(held.name))
        if not campaign.sheet(character_id).stopped_by:
            then = campaign.game.system.condition(held.name).then
            run_automatic(campaign, scene_id, then, character_id, cup, held.secret)


def _takes_turns(campaign: Campaign, slot: Slot, leaving: Iterable[str] = ()) -> bool:
    """With phases, one who cannot act would cost the GM a key for each."""
    sheets = (campaign.sheet(int(key)) for key in slot.members if key not in leaving)
    phased = campaign.game.system.turns.phases is not None
    return any(not (sheet.stopped_by if phased else sheet.out) for sheet in sheets)


def _step(campaign: Campaign, scene_id: int, cup: Cup, leaving: Iterable[str]) -> Slot | None:
    turns = campaign.game.system.turns
    order = fight_on(campaign, scene_id).turns

    def onward(start: Order) -> Order | None:
        return start.stepped(1, lambda slot: _takes_turns(campaign, slot, leaving))

    if (ending := order.current) and ending.ended < order.round:
        order = order.with_slot(replace(ending, ended=order.round))
        for key in ending.members if turns.phases is None else ():
            run_down(campaign, int(key))
    moved = onward(order)
    if turns.phases and moved and moved.round > order.round > order.counted:
        for key in order.members:
            run_down(campaign, int(key))
        sheets = {key: campaign.sheet(int(key)) for key in order.members}
        fresh = dealt_afresh(order, sheets)
        moved = onward(replace(fresh, round=order.round + 1, counted=order.round))
    if moved is None or (slot := moved.current) is None:
        return None
    if slot.begun >= moved.round:
        save_order(campaign, scene_id, moved)
        return slot if slot.begun == moved.round else replace(slot, lost="")
    standing = [sheet for key in slot.members if not (sheet := campaign.sheet(int(key))).out]
    owing = [sheet for sheet in standing if sheet.taking_turns]
    lost = owing[0].taking_turns[0].name if owing == standing != [] else ""
    slot = replace(slot, begun=moved.round, lost=lost)
    for sheet in owing:
        slot = slot.with_used(sheet.who.key, Used(moved.round, lost=True))
    save_order(campaign, scene_id, moved.with_slot(slot))
    if moved.round > order.round or order.acting is None:
        known = any(may_tell_of(campaign, scene_id, int(key)) for key in moved.members)
        write_log(campaign, f"Round {moved.round}", (), scene_id, known)
    for sheet in standing:
        run_automatic(campaign, scene_id, turns.turn_start, int(sheet.who.key), cup)
    for sheet in owing:
        _lose_turn(campaign, scene_id, int(sheet.who.key), cup)
    return slot


def _lose_turn(campaign: Campaign, scene_id: int, character_id: int, cup: Cup) -> None:
    sheet = campaign.sheet(character_id)
    for held in sheet.taking_turns[:1]:
        condition = sheet.game.system.condition(held.name)
        (shorter, then) = sheet.with_turn_lost()
        save_sheet(campaign, shorter)
        if then:
            run_automatic(campaign, scene_id, then, character_id, cup, held.secret)
        elif not condition.then:
            public = may_tell_of(campaign, scene_id, character_id) and not held.secret
            title = f"{sheet.name} is {condition.label.lower()}, and misses an action"
            write_log(campaign, title, (), scene_id, public)
