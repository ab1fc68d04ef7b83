"""Playing a log entry again with something changed: a die, a result, or an offer taken."""

from functools import partial

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.sheets.sheet import SHARED_ID
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import apply_action
from vtt.operations.fights import leave_fight
from vtt.operations.settings import add_wait
from vtt.operations.timers import go_on
from vtt.operations.trap_harm import play_with_trap_damage
from vtt.operations.tray_rolls import roll_in_tray
from vtt.queries.corrections import can_correct
from vtt.records.characters import Character, Token
from vtt.records.log import LogEntry, Replay
from vtt.records.zones import Zone


def correct_entry(campaign: Campaign, entry_id: int, cup: Cup, modifier: int | None = None) -> None:
    """Play an entry again from how things stood before it, with the answers in the cup."""
    entry = campaign.get(LogEntry, entry_id)
    if entry.replay is None or not can_correct(campaign, entry):
        raise Refusal("Something has changed these characters since. Change their sheets instead.")
    replay = entry.replay
    with campaign.step(f"Correct “{entry.title}”") as edit:
        replaced = (entry, *(campaign.get(LogEntry, each) for each in replay.followed_by))
        edit.put(*(replace(each, corrected=True) for each in replaced))
        wait = campaign.settings.wait
        _take_back(campaign, replay)
        if call := replay.deed:
            if modifier is not None:
                call = replace(call, params={**call.params, "modifier": modifier})
            play = partial(
                apply_action,
                campaign,
                entry.scene_id,
                call,
                cup,
                secret=replay.secret,
                automatic=replay.automatic,
                withheld=not entry.public,
            )
            play_with_trap_damage(campaign, call, cup, play)
        elif replay.roll:
            roll_in_tray(campaign, None, replace(replay.roll, secret=not entry.public), cup)
        if campaign.settings.wait != wait:
            go_on(campaign, entry.scene_id, cup)


def _take_back(campaign: Campaign, replay: Replay) -> None:
    """Put sheets, zones and tokens back, owe the clock its time, and remove new tokens."""
    with campaign.step("Take back") as edit:
        for character_id, was in replay.before.items():
            if character_id == SHARED_ID:
                edit.put(replace(campaign.settings, shared=was.inputs))
                continue
            now = campaign.get(Character, character_id)
            edit.put(replace(now, inputs=was.inputs, conditions=was.conditions, side=was.side))
        for zone_id, zone in replay.zones_before.items():
            if zone:
                edit.put(zone)
            elif made_zone := campaign.maybe(Zone, zone_id):
                edit.delete(made_zone)
        for stood, _ in replay.moved:
            token = campaign.get(Token, stood.id)
            edit.put(replace(token, x=stood.x, y=stood.y, lean=stood.lean, way=()))
        add_wait(campaign, -replay.waited)
        if replay.made:
            made = [token.character_id for token in replay.made]
            leave_fight(campaign, replay.made[0].scene_id, made, Cup())
        for token in replay.made:
            edit.delete(campaign.get(Token, token.id), campaign.get(Character, token.character_id))
