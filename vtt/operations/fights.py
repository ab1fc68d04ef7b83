"""A fight: who is in it, and in which order."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.requests import Action
from rules.combat.order import Order, Slot, followers_by_leader
from rules.combat.order_kinds import order_kind
from rules.errors import Refusal
from rules.numbers import Number, listed, plural
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.operations.experience import award_for, foes_of
from vtt.operations.log import write_log
from vtt.operations.timers import drop_wait
from vtt.operations.turns import (
    fight_on,
    known_sheets,
    pass_turn,
    play_steps,
    save_order,
    turn_cycle,
)
from vtt.records.characters import Character, Fight
from vtt.secrecy.prompts import public_prompts
from vtt.store.history import Change


def join_fight(
    campaign: Campaign, scene_id: int, totals: Mapping[int, Number | None], cup: Cup
) -> None:
    """Bring characters into a scene's fight, and start one if there is none.

    They may stand anywhere on its site. A character whose total is None rolls for it.
    """
    system = campaign.game.system
    if not system.has_turns:
        raise Refusal(f"{system.name} has no turns, and so no fights.")
    kind = order_kind(system.turns)

    def group_of(character_id: int) -> Hashable:
        character = campaign.get(Character, character_id)
        return kind.group_of(character.side, character.horde)

    fight = campaign.fight(scene_id)
    names = listed([campaign.sheet(each).name for each in totals][:8])
    with campaign.step(f"Into the fight: {names}" if fight else "Start a fight") as edit:
        if fight is None:
            drop_wait(campaign)
            fight = Fight(edit.new_id(), (scene_id,), Order())
        present = {member: campaign.sheet(member) for member in fight.turns.members}
        joining = [each for each in totals if each not in present]
        if not joining:
            raise Refusal("There is nobody to join the fight: put tokens on the map first.")
        told = {each: total for each, total in totals.items() if total is not None}
        told_first = sorted(joining, key=lambda character_id: character_id not in told)
        followers = followers_by_leader(present, told_first, group_of)
        newcomers = {edit.new_id(): campaign.sheet(each) for each in joining if each in followers}
        apparent = _apparent_joining(campaign, scene_id, fight, newcomers, told)
        with public_prompts(campaign, cup, apparent):
            order = cup.play(kind.join(fight.turns, newcomers, told, present))
        order = order.with_followers(followers)
        lines = [
            Line(f"{sheet.name}: {kind.show_score(system, told[sheet.who.id])}, typed")
            for sheet in newcomers.values()
            if sheet.who.id in told
        ]
        lines += cup.lines
        write_log(campaign, "Initiative" if lines else edit.label, lines, scene_id)
        fought = tuple(dict.fromkeys([*fight.fought, *joining]))
        floors = filter(None, (campaign.floor_of(each, scene_id) for each in joining))
        edit.put(replace(fight, turns=order, fought=fought).spread_to(floors))
        if order.acting is None:
            pass_turn(campaign, scene_id, cup)


def join_spawned(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Give turns, as a step ends, to the creatures that its actions have brought into a fight.

    It waits until then because an action can be played while the turn cycle holds the order.
    """
    with campaign.step("Into the fight") as edit:
        spawned, edit.spawned = set(edit.spawned), []
        for fight in campaign.find(Fight) if spawned else ():
            scene_id = fight.scene_ids[0]
            tokens = (token for each in campaign.site(scene_id) for token in campaign.tokens(each))
            joining = [token.character_id for token in tokens if token.id in spawned]
            if joining:
                join_fight(campaign, scene_id, dict.fromkeys(joining), Cup())


def _apparent_joining(
    campaign: Campaign,
    scene_id: int,
    fight: Fight,
    newcomers: Mapping[int, Sheet],
    told: Mapping[int, Number],
) -> Callable[[], Action[Order]] | None:
    """Return the same joining among those whom the players know: a tie must tell of no other."""
    if campaign.rolls_in_secret:
        return None
    everyone = [*fight.turns.members, *(sheet.who.id for sheet in newcomers.values())]
    known = known_sheets(campaign, scene_id, everyone)
    order = fight.turns.without(set(everyone) - known.keys())
    joining = {
        slot_id: known[sheet.who.id]
        for slot_id, sheet in newcomers.items()
        if sheet.who.id in known
    }
    return partial(order_kind(campaign.game.system.turns).join, order, joining, told, known)


def leave_fight(campaign: Campaign, scene_id: int, character_ids: Iterable[int], cup: Cup) -> None:
    """Take characters out of a scene's fight. If those who are acting leave, the turn passes on."""
    leaving = set(character_ids)
    with campaign.step("Leave the fight") as edit:
        fight = campaign.fight(scene_id)
        if fight is None or leaving.isdisjoint(fight.turns.members):
            return
        if not fight.turns.without(leaving).slots:
            end_fight(campaign, scene_id, cup)
            return
        acting = fight.turns.current
        if acting and leaving.issuperset(acting.members):
            pass_turn(campaign, scene_id, cup, leaving=leaving)
        fight = fight_on(campaign, scene_id)
        edit.put(replace(fight, turns=fight.turns.without(leaving)))


def move_slot(campaign: Campaign, scene_id: int, slot_id: int, place: int) -> None:
    with campaign.step("Change the turn order"):
        fight = fight_on(campaign, scene_id)
        save_order(campaign, scene_id, fight.turns.placed(_slot(fight, slot_id), place))


def set_score(campaign: Campaign, scene_id: int, slot_id: int, score: Number, cup: Cup) -> None:
    """Give a slot another initiative or card.

    While nobody has done anything in a round that was set anew, its first turn is the highest's.
    """
    with campaign.step("Change initiative"):
        fight = fight_on(campaign, scene_id)
        slot = _slot(fight, slot_id)
        if slot.number == score:
            return
        order = fight.turns.rescored(slot, score)
        starts_over = order_kind(campaign.game.system.turns).is_set_each_round and order.is_fresh
        save_order(campaign, scene_id, replace(order, acting=None) if starts_over else order)
        if starts_over:
            pass_turn(campaign, scene_id, cup)


def end_fight(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    """End a fight. A condition in its last round ends with it; the rest run on with the clock."""
    with campaign.step("End the fight") as edit:
        fight = fight_on(campaign, scene_id)
        foes = foes_of(campaign, fight)  # before the conditions that hold one down have ended
        edit.delete(fight)
        edit.put(replace(campaign.settings, turns_from=campaign.settings.clock))
        on_the_map = {
            token.character_id: each for each in fight.scene_ids for token in campaign.tokens(each)
        }
        elsewhere = {member for other in campaign.find(Fight) for member in other.turns.members}
        cycle = turn_cycle(campaign)
        for character_id in dict.fromkeys([*fight.fought, *on_the_map]):
            if campaign.maybe(Character, character_id) and character_id not in elsewhere:
                steps = cycle.end_fight_for(character_id)
                play_steps(campaign, on_the_map.get(character_id, scene_id), steps, cup)
        rounds = plural(fight.turns.round, "round")
        write_log(campaign, f"The fight ends after {rounds}", scene_id=scene_id)
        award_for(campaign, fight, foes)


def _slot(fight: Fight, slot_id: int) -> Slot:
    for slot in fight.turns.slots:
        if slot.id == slot_id:
            return slot
    raise Refusal("That combatant has left the fight.")
