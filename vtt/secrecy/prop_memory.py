"""What the players remember of a scene's props and markers, and how that changes as they look."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.geometry.rasters import Floats, Mask
from vtt.records.characters import Character, Token, shown_facing
from vtt.records.cutouts import PropMemory
from vtt.secrecy.cutout_memory import UNSAVED
from vtt.secrecy.visibility import tokens_seen_by


def props_after_look(
    campaign: Campaign, scene_id: int, sees: Callable[[Floats], Mask]
) -> list[PropMemory]:
    """Return all that the players would remember of a scene's things, having seen some points."""
    memories = campaign.find(PropMemory, scene_id=scene_id)
    things = _things(campaign, scene_id)
    tokens = campaign.tokens(scene_id)
    props = [each for each in tokens if each.character_id in things and not each.hidden]
    seen = tokens_seen_by(campaign, props, sees) if props else []
    ids = {replace(each, id=UNSAVED): each.id for each in memories}
    unsaved = (_memory_of(campaign, token) for token in seen)
    fresh = (replace(each, id=ids.get(each, UNSAVED)) for each in unsaved)
    return list(dict.fromkeys([*out_of_view(campaign, memories, sees), *fresh]))


def out_of_view(
    campaign: Campaign, memories: Sequence[PropMemory], sees: Callable[[Floats], Mask]
) -> list[PropMemory]:
    """Return the memories of places at which a token would not be seen."""
    if not memories:
        return []
    stand_ins = [Token(each.id, each.scene_id, 0, each.x, each.y, each.size) for each in memories]
    in_view = {each.id for each in tokens_seen_by(campaign, stand_ins, sees)}
    return [each for each in memories if each.id not in in_view]


def _things(campaign: Campaign, scene_id: int) -> frozenset[int]:
    """Return the ids of all characters that are things."""
    copies = campaign.find(Character, role="copy")

    def work_out() -> frozenset[int]:
        sheets = (campaign.sheet(each.id) for each in copies)
        return frozenset(sheet.who.id for sheet in sheets if sheet.out and sheet.prop)

    return campaign.sight(scene_id).cached("things", (copies, campaign.game), work_out)


def _memory_of(campaign: Campaign, token: Token) -> PropMemory:
    character = campaign.get(Character, token.character_id)
    prop = campaign.sheet(character.id).prop
    assert prop is not None
    x, y = token.eye
    facing = shown_facing(token, character)
    return PropMemory(
        id=UNSAVED,
        scene_id=token.scene_id,
        name=character.name,
        x=float(x),
        y=float(y),
        size=float(token.size),
        facing=None if facing is None else float(facing),
        side=character.side,
        icon=prop.icon,
        color=character.color,
        picture=character.picture,
        figure=character.figure,
    )
