"""Carrying out what an action does beyond the sheets."""

from msgspec.structs import replace

from rules.actions.requests import Happening, OpenDoor, SetSide, Spawn, Wait
from vtt.campaign.campaign import Campaign
from vtt.operations.settings import add_wait
from vtt.operations.spawning import spawn
from vtt.operations.walls import open_door_beside
from vtt.records import Character, Token


def carry_out(
    campaign: Campaign, scene_id: int | None, happening: Happening, secret: bool
) -> list[Token]:
    """Do one happening, and return any tokens that it makes."""
    match happening:
        case Spawn():
            return spawn(campaign, scene_id, happening, hidden=secret)
        case SetSide(who, side):
            with campaign.step("Change side") as edit:
                edit.put(replace(campaign.get(Character, who), side=side))
        case Wait(seconds):
            add_wait(campaign, seconds)
        case OpenDoor(who):
            if scene_id is not None and (token := campaign.token_of(who, scene_id)):
                open_door_beside(campaign, token)
    return []
