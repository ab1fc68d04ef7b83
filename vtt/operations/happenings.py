"""Carrying out what an action does beyond the sheets."""

from msgspec.structs import replace

from rules.actions.happenings import (
    Happening,
    Lure,
    OpenDoor,
    Place,
    Push,
    SetBarricade,
    SetSide,
    Spawn,
    Unmade,
    Wait,
)
from vtt.board.pushing import pushed_token
from vtt.campaign.campaign import Campaign
from vtt.geometry.areas import AreaTemplate
from vtt.operations.luring import lure
from vtt.operations.settings import add_wait
from vtt.operations.spawning import spawn
from vtt.operations.turn_costs import keep_unmade
from vtt.operations.walls import force_door, set_barricade
from vtt.operations.zone_placing import place_zone
from vtt.records.characters import Character, Token
from vtt.records.scenes import Wall


def carry_out(
    campaign: Campaign,
    scene_id: int | None,
    happening: Happening,
    secret: bool,
    area: AreaTemplate | None = None,
) -> list[Token]:
    """Do one happening, and return any tokens that it makes. `area` is its action's."""
    match happening:
        case Spawn():
            return spawn(campaign, scene_id, happening, hidden=secret)
        case SetSide(who, side):
            with campaign.step("Change side") as edit:
                edit.put(replace(campaign.get(Character, who), side=side))
        case Wait(seconds):
            # Time that is still to pass for another passes for this one too.
            add_wait(campaign, max(0, seconds - max(0, campaign.settings.wait)))
        case OpenDoor(who):
            door = _door_beside(campaign, scene_id, who)
            if door and not door.open:
                force_door(campaign, door.id)
        case SetBarricade(who, strength):
            if door := _door_beside(campaign, scene_id, who):
                set_barricade(campaign, door.id, strength)
        case Unmade():
            keep_unmade(campaign, scene_id, happening)
        case Lure():
            lure(campaign, scene_id, happening)
        case Push():
            _push(campaign, scene_id, happening)
        case Place():
            place_zone(campaign, scene_id, happening, area, secret)
    return []


def _push(campaign: Campaign, scene_id: int | None, push: Push) -> None:
    board = None if scene_id is None else campaign.board(scene_id)
    if board and (pushed := pushed_token(board, campaign.game.system, push)):
        with campaign.step("Push") as edit:
            edit.put(pushed)


def _door_beside(campaign: Campaign, scene_id: int | None, character_id: int) -> Wall | None:
    token = None if scene_id is None else campaign.token_of(character_id, scene_id)
    return campaign.board(token.scene_id).door_beside(token) if token else None
