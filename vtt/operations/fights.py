"""A scene's fight: who is in it, whose turn it is, and what turns do to them."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from rules.actions.cup import Cup, Line
from rules.errors import Refusal
from rules.numbers import Number, plural
from rules.turns import Order, Slot, join
from vtt.campaign import Campaign
from vtt.operations.actions import run_automatic
from vtt.operations.log import write_log
from vtt.operations.settings import advance_clock
from vtt.operations.sheets import run_down, save_and_log
from vtt.records import Character, Fight
from vtt.seen import is_known

_NEXT_TURN = "next_turn"


def join_fight(
    campaign: Campaign, scene_id: int, totals: Mapping[int, Number | None], cup: Cup
) -> None:
    """Starts a fight if there is none. A character whose total is None rolls for it."""
    fight = campaign.fight(scene_id)
    with campaign.step("Join the fight" if fight else "Start a fight") as edit:
        fight = fight or Fight(edit.new_id(), scene_id, Order())
        present = {key: campaign.sheet(int(key)) for key in fight.turns.members}
        joining = [each for each in totals if str(each) not in present]
        if not joining:
            raise Refusal("There is nobody to join the fight: put tokens on the map first.")
        newcomers = {edit.new_id(): campaign.sheet(each) for each in joining}
        told = {str(each): total for each, total in totals.items() if total is not None}
        order = cup.play(join(fight.turns, newcomers, told, present))
        typed = [
            Line(f"{s.name}: {told[s.who.key]}, typed")
            for s in newcomers.values()
            if s.who.key in told
        ]
        write_log(
            campaign,
            "Initiative" if typed or cup.lines else edit.label,
            typed + cup.lines,
            scene_id,
        )
        fought = tuple(dict.fromkeys([*fight.fought, *joining]))
        edit.put(replace(fight, turns=order, fought=fought))
        if order.acting is None:
            _advance(campaign, scene_id, cup)


def leave_fight(campaign: Campaign, scene_id: int, character_ids: Iterable[int], cup: Cup) -> None:
    """If the one who is acting leaves, the turn passes on."""
    keys = {str(character_id) for character_id in character_ids}
    with campaign.step("Leave the fight") as edit:
        if (fight := campaign.fight(scene_id)) is None or not keys & set(fight.turns.members):
            return
        if not fight.turns.without(keys).slots:
            end_fight(campaign, scene_id, cup)
            return
        if (slot := fight.turns.current) and keys >= set(slot.members):
            _advance(campaign, scene_id, cup, leaving=keys)
        fight = _fight(campaign, scene_id)
        edit.put(replace(fight, turns=fight.turns.without(keys)))


def next_turn(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    with campaign.step("Next turn", f"{_NEXT_TURN} {scene_id}"):
        if not _advance(campaign, scene_id, cup):
            raise Refusal("Nobody is left to take a turn.")


def spend_turns(campaign: Campaign, scene_id: int, character_ids: Iterable[int], cup: Cup) -> None:
    """These take this round's turn together, now: it begins and ends, and is then skipped."""
    keys = set(map(str, character_ids))
    for slot in _fight(campaign, scene_id).turns.slots:
        if not keys & set(slot.members):
            continue
        fight = _fight(campaign, scene_id)
        now = fight.turns.round
        _save(
            campaign, fight, fight.turns.with_slot(replace(slot, begun=now, ended=now, shared=now))
        )
        for key in slot.members:
            if slot.begun < now:
                run_automatic(
                    campaign, scene_id, campaign.game.system.turns.turn_start, int(key), cup
                )
            if slot.ended < now:
                run_down(campaign, int(key))


def pass_if_done(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    order = _fight(campaign, scene_id).turns
    if order.current and order.current.shared == order.round:
        _advance(campaign, scene_id, cup)


def previous_turn(campaign: Campaign, scene_id: int) -> None:
    """Straight after Next this takes it back whole, bleeding and all. Later it only goes back."""
    last = campaign.history.next(undone=False)
    if last and last.kind == f"{_NEXT_TURN} {scene_id}":
        campaign.undo()
        return
    with campaign.step("Previous turn"):
        fight = _fight(campaign, scene_id)
        order = fight.turns.stepped(-1, lambda slot: _takes_turns(campaign, slot))
        if order is None:
            raise Refusal("This is the fight's first turn.")
        _save(campaign, fight, order)


def move_slot(campaign: Campaign, scene_id: int, slot_id: int, place: int) -> None:
    with campaign.step("Change the turn order"):
        fight = _fight(campaign, scene_id)
        _save(campaign, fight, fight.turns.placed(_slot(fight, slot_id), place))


def set_score(campaign: Campaign, scene_id: int, slot_id: int, score: Number) -> None:
    with campaign.step("Change initiative"):
        fight = _fight(campaign, scene_id)
        if (slot := _slot(fight, slot_id)).number != score:
            _save(campaign, fight, fight.turns.rescored(slot, score))


def end_fight(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    """Conditions that count rounds end with it."""
    with campaign.step("End the fight") as edit:
        fight = _fight(campaign, scene_id)
        edit.delete(fight)
        on_the_map = (token.character_id for token in campaign.tokens(scene_id))
        elsewhere = {int(key) for other in campaign.find(Fight) for key in other.turns.members}
        for character_id in dict.fromkeys([*fight.fought, *on_the_map]):
            if campaign.maybe(Character, character_id) and character_id not in elsewhere:
                sheet = campaign.sheet(character_id)
                lasting = sheet.with_conditions(each for each in sheet.applied if not each.rounds)
                save_and_log(campaign, "A condition ends", [lasting])
                action = campaign.game.system.turns.fight_end
                run_automatic(campaign, scene_id, action, character_id, cup)
        write_log(
            campaign, f"The fight ends after {plural(fight.turns.round, 'round')}", (), scene_id
        )


def _fight(campaign: Campaign, scene_id: int) -> Fight:
    if (fight := campaign.fight(scene_id)) is None:
        raise Refusal("There is no fight on this scene. Start one in the Initiative pane.")
    return fight


def _slot(fight: Fight, slot_id: int) -> Slot:
    if (slot := next((s for s in fight.turns.slots if s.id == slot_id), None)) is None:
        raise Refusal("That combatant has left the fight.")
    return slot


def _takes_turns(campaign: Campaign, slot: Slot, leaving: Iterable[str] = ()) -> bool:
    return any(key not in leaving and not campaign.sheet(int(key)).out for key in slot.members)


def _save(campaign: Campaign, fight: Fight, order: Order) -> None:
    with campaign.step("Change the turn order") as edit:
        edit.put(replace(fight, turns=order))
        rounds = order.round - fight.turns.round
        advance_clock(campaign, rounds * campaign.game.system.turns.round_seconds)


def _advance(campaign: Campaign, scene_id: int, cup: Cup, leaving: Iterable[str] = ()) -> bool:
    fight = _fight(campaign, scene_id)
    order = fight.turns
    if (ending := order.current) and ending.ended < order.round:
        order = order.with_slot(replace(ending, ended=order.round))
        for key in ending.members:
            run_down(campaign, int(key))
    moved = order.stepped(1, lambda slot: _takes_turns(campaign, slot, leaving))
    if moved is None or (slot := moved.current) is None:
        return False
    first_time = slot.begun < moved.round
    if first_time:
        moved = moved.with_slot(replace(slot, begun=moved.round, spent={}, moved=0, way=()))
    _save(campaign, fight, moved)
    if first_time and (moved.round > order.round or order.acting is None):
        known = any(is_known(campaign, scene_id, int(key)) for key in moved.members)
        write_log(campaign, f"Round {moved.round}", (), scene_id, known)
    for key in slot.members if first_time else ():
        run_automatic(campaign, scene_id, campaign.game.system.turns.turn_start, int(key), cup)
    return True
