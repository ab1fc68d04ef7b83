"""A trap's harm to one creature: its action, and the damage that depends on that."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.report import describe
from rules.actions.requests import Outcome
from rules.actions.typed_damage import read_damage
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import apply_action, joined_replay, play_set_off
from vtt.operations.damage import deal
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.sheets import rolled_amount, save_sheet
from vtt.operations.timers import go_on
from vtt.queries.corrections import snapshots
from vtt.queries.tripwires import call_of_harm, tripwire_of
from vtt.records.characters import Token
from vtt.records.log import ActionCall, LogEntry, Replay
from vtt.records.tripwires import Harm
from vtt.records.zones import Zone
from vtt.secrecy.replaying import answers_since
from vtt.secrecy.visibility import may_tell_of


def harm_by_trap(campaign: Campaign, zone: Zone, token: Token, cup: Cup) -> None:
    """Have a zone's trap do its harm to a token."""
    scene_id = zone.scene_id
    if campaign.audience.is_at(scene_id):
        meet_newcomers(campaign, scene_id)
    if call := call_of_harm(campaign, zone, token):
        wait = campaign.settings.wait
        play = partial(apply_action, campaign, scene_id, call, cup, campaign.rolls_in_secret)
        play_with_trap_damage(campaign, call, cup, play)
        if campaign.settings.wait != wait:
            go_on(campaign, scene_id, cup)
    elif harm := tripwire_of(zone).harm:
        _deal(campaign, scene_id, token.character_id, harm, False, cup)


def play_with_trap_damage(
    campaign: Campaign, call: ActionCall, cup: Cup, play: Callable[[], Outcome]
) -> None:
    """`play` a call. If it is a save against a trap, deal the damage that comes after it.

    The save's entry then stands for both, so that a correction of it redoes the damage.
    """
    zone = campaign.maybe(Zone, call.zone)
    harm = zone.tripwire.harm if zone and zone.tripwire else None
    if not (zone and harm and harm.damage and harm.action == call.action):
        play()
        return
    asked_before = len(cup.transcript)
    # Damage that goes through no action has no replay of its own.
    was = snapshots(campaign, [call.actor])
    untouched = Replay((), before=was, after=was, zones_before={zone.id: zone})
    with campaign.step("A trap’s harm") as edit:
        earlier = {change.record.id for change in edit.changes}
        _deal(campaign, zone.scene_id, call.actor, harm, play().success, cup)
        play_set_off(campaign, zone.scene_id, cup)
        written = (change.after for change in edit.changes if change.record.id not in earlier)
        save, *later = (each for each in written if isinstance(each, LogEntry))
        assert save.replay is not None
        apart = (each for each in (save, *later) if each.id not in save.replay.followed_by)
        replays = [untouched, *(each.replay for each in apart if each.replay)]
        whole = joined_replay(campaign, save.replay, replays, [each.id for each in later])
        edit.put(replace(save, replay=replace(whole, answers=answers_since(cup, asked_before))))


def _deal(
    campaign: Campaign, scene_id: int, character_id: int, harm: Harm, is_saved: bool, cup: Cup
) -> None:
    """Deal a trap's plain damage, or what a save leaves of it."""
    if not harm.damage or (is_saved and not harm.half):
        return
    typed = read_damage(campaign.game.system, harm.damage, heals=False, given={})
    dice = f"floor(({typed.amount}) / 2)" if is_saved else typed.amount
    if typed.action:
        given = {key: str(value) for key, value in typed.params.items()}
        deal(campaign, scene_id, [character_id], dice, cup, typed.heals, given)
    else:
        _change_hit_points(campaign, scene_id, character_id, dice, typed.heals, cup)


def _change_hit_points(
    campaign: Campaign, scene_id: int, character_id: int, dice: str, heals: bool, cup: Cup
) -> None:
    """Take or give hit points, in a game with no action for that. The players read how many."""
    amount = rolled_amount(dice, cup)
    before = campaign.sheet(character_id)
    after = before.with_typed("hp", f"{'+' if heals else '-'}{amount}")
    title = f"{before.name} heals {amount}" if heals else f"{before.name} takes {amount} damage"
    lines = [
        replace(line, public="", public_throw=None)
        for line in (*cup.lines, *describe(before, after))
    ]
    public = may_tell_of(campaign, scene_id, character_id) and not campaign.rolls_in_secret
    with campaign.step(title):
        save_sheet(campaign, after)
        write_log(campaign, title, lines, scene_id, public and before.who.open)
