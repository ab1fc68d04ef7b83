"""A scene's fight: who is in it, and in which order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup, Line
from rules.actions.requests import Action
from rules.combat.order import Order, Slot, join
from rules.combat.phases import with_phases
from rules.errors import Refusal
from rules.numbers import Number, listed, plural
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import run_automatic
from vtt.operations.log import write_log
from vtt.operations.sheets import save_and_log
from vtt.operations.turns import fight_on, pass_turn, save_order, serve_out
from vtt.records import Character, Fight
from vtt.secrecy.prompts import public_prompts
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import may_tell_of


def join_fight(
    campaign: Campaign, scene_id: int, totals: Mapping[int, Number | None], cup: Cup
) -> None:
    """Starts a fight if there is none. A character whose total is None rolls for it."""
    fight = campaign.fight(scene_id)
    names = listed([campaign.sheet(each).name for each in totals][:8])
    with campaign.step(f"Into the fight: {names}" if fight else "Start a fight") as edit:
        fight = fight or Fight(edit.new_id(), scene_id, Order())
        present = {key: campaign.sheet(int(key)) for key in fight.turns.members}
        joining = [each for each in totals if str(each) not in present]
        if not joining:
            raise Refusal("There is nobody to join the fight: put tokens on the map first.")
        told = {str(each): total for each, total in totals.items() if total is not None}
        # A horde has one turn. Those who come later share that of the others.
        leaders = dict[object, str]()
        followers = defaultdict[str, list[str]](list)
        for key in (*present, *sorted(map(str, joining), key=lambda each: each not in told)):
            leader = leaders.setdefault(campaign.get(Character, int(key)).horde or key, key)
            followers[leader] += [key] * (leader != key and key not in present)
        newcomers = {
            edit.new_id(): campaign.sheet(each) for each in joining if str(each) in followers
        }
        if campaign.game.system.turns.phases:
            everyone = present | {sheet.who.key: sheet for sheet in newcomers.values()}
            order = with_phases(fight.turns, newcomers.values(), everyone)
        else:
            apparent = _apparent_joining(campaign, fight, newcomers, told)
            with public_prompts(campaign, cup, apparent):
                order = cup.play(join(fight.turns, newcomers, told, present))
        for leader, keys in followers.items():
            order = order.with_followers(leader, keys)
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
            pass_turn(campaign, scene_id, cup)


def _apparent_joining(
    campaign: Campaign, fight: Fight, newcomers: Mapping[int, Sheet], told: Mapping[str, Number]
) -> Callable[[], Action[Order]] | None:
    """Return the same joining among those whom the players know: a tie must tell of no other."""
    if campaign.rolls_in_secret:
        return None
    everyone = [*fight.turns.members, *(sheet.who.key for sheet in newcomers.values())]
    known = {
        key: apparent_sheet(campaign.sheet(int(key)))
        for key in everyone
        if may_tell_of(campaign, fight.scene_id, int(key))
    }
    order = fight.turns.without(set(everyone) - known.keys())
    joining = {slot: known[s.who.key] for slot, s in newcomers.items() if s.who.key in known}
    return partial(join, order, joining, told, known)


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
            pass_turn(campaign, scene_id, cup, leaving=keys)
        fight = fight_on(campaign, scene_id)
        edit.put(replace(fight, turns=fight.turns.without(keys)))


def move_slot(campaign: Campaign, scene_id: int, slot_id: int, place: int) -> None:
    with campaign.step("Change the turn order"):
        fight = fight_on(campaign, scene_id)
        save_order(campaign, scene_id, fight.turns.placed(_slot(fight, slot_id), place))


def set_score(campaign: Campaign, scene_id: int, slot_id: int, score: Number) -> None:
    with campaign.step("Change initiative"):
        fight = fight_on(campaign, scene_id)
        if (slot := _slot(fight, slot_id)).number != score:
            save_order(campaign, scene_id, fight.turns.rescored(slot, score))


def end_fight(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    """End a fight. A condition in its last round ends with it; the rest run on with the clock."""
    with campaign.step("End the fight") as edit:
        fight = fight_on(campaign, scene_id)
        edit.delete(fight)
        on_the_map = (token.character_id for token in campaign.tokens(scene_id))
        elsewhere = {int(key) for other in campaign.find(Fight) for key in other.turns.members}
        for character_id in dict.fromkeys([*fight.fought, *on_the_map]):
            if campaign.maybe(Character, character_id) and character_id not in elsewhere:
                serve_out(campaign, scene_id, character_id, cup)
                sheet = campaign.sheet(character_id)
                lasting = sheet.with_conditions(each for each in sheet.applied if each.rounds != 1)
                save_and_log(campaign, "A condition ends", [lasting])
                action = campaign.game.system.turns.fight_end
                run_automatic(campaign, scene_id, action, character_id, cup)
        write_log(
            campaign, f"The fight ends after {plural(fight.turns.round, 'round')}", (), scene_id
        )


def _slot(fight: Fight, slot_id: int) -> Slot:
    if (slot := next((s for s in fight.turns.slots if s.id == slot_id), None)) is None:
        raise Refusal("That combatant has left the fight.")
    return slot
