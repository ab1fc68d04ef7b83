"""Tokens that are drawn as they are seen from above, in their own shape."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.media.cutouts import make_figure, turned_figure
from vtt.media.portraits import Portrait
from vtt.operations.portraits import with_portrait
from vtt.operations.tokens import add_token
from vtt.records.characters import Character, Token

_AS_DRAWN = 90.0  # the facing at which a figure is not turned


def add_figure_token(
    campaign: Campaign, scene_id: int, near: Point, name: str, portrait: Portrait, figure: bytes
) -> Token:
    """Place the token of a new monster, which is drawn from above."""
    key = campaign.pictures.add(figure)
    with campaign.step(f"Place {name}") as edit:
        token = replace(add_token(campaign, scene_id, near, name, None, portrait), facing=_AS_DRAWN)
        monster = campaign.find(Character, role="monster")[-1]
        copy = campaign.get(Character, token.character_id)
        edit.put(token, replace(monster, figure=key), replace(copy, figure=key))
    return token


def set_figure(campaign: Campaign, character_id: int, portrait: Portrait, figure: bytes) -> None:
    """Have a character drawn from above. The portrait is for one that has none."""
    character = replace(campaign.get(Character, character_id), figure=campaign.pictures.add(figure))
    if character.picture is None:
        character = with_portrait(campaign, character, portrait)
    with campaign.step(f"Change {character.name}’s token") as edit:
        edit.put(character, *_facing_as_drawn(campaign, character))


def _facing_as_drawn(campaign: Campaign, character: Character) -> list[Token]:
    """Return a character's tokens that have never turned, facing so that their art is upright."""
    if character.lamp and character.lamp.cone < 360:
        return []
    tokens = campaign.find(Token, character_id=character.id)
    return [
        replace(each, facing=_AS_DRAWN) for each in tokens if not (each.facing or each.pointing)
    ]


def draw_from_above(campaign: Campaign, character_ids: Sequence[int], on: bool) -> None:
    """Have characters drawn as their whole portraits, or as discs again."""
    characters = [campaign.get(Character, each) for each in character_ids]
    keys: dict[str | None, str | None] = {}
    for character in characters:
        whole = character.whole_picture
        if on and not character.figure and whole not in keys:
            if whole is None:
                raise Refusal(f"{character.name} has no picture. Drop one on the token.")
            keys[whole] = campaign.pictures.add(_figure_of(campaign, character.name, whole))
    with campaign.step("Change how tokens are drawn") as edit:
        for each in characters:
            edit.put(*_facing_as_drawn(campaign, each) if on else ())
            edit.put(
                replace(each, figure=(each.figure or keys[each.whole_picture]) if on else None)
            )


def _figure_of(campaign: Campaign, name: str, key: str) -> bytes:
    portrait = campaign.pictures.read(key)
    try:
        return make_figure(portrait)
    except Refusal as reason:
        raise Refusal(f"{name}’s picture cannot be drawn from above: {reason}.") from None


def turn_figures(campaign: Campaign, character_ids: Sequence[int]) -> None:
    """Turn the art of figures by a quarter, as for one that was not drawn facing down."""
    characters = [campaign.get(Character, each) for each in character_ids]
    keys = {each.figure for each in characters if each.figure}
    turned = {
        key: campaign.pictures.add(turned_figure(campaign.pictures.read(key))) for key in keys
    }
    with campaign.step("Turn a token’s art") as edit:
        edit.put(*(replace(each, figure=turned[each.figure]) for each in characters if each.figure))
