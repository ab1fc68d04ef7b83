"""Tokens that are drawn as they are seen from above, in their own shape."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.board.art_sizes import token_size
from vtt.board.drag_ways import standing_at
from vtt.board.reach import free_places
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.media.cutouts import make_figure, turned_figure
from vtt.media.portraits import Portrait, make_portrait
from vtt.operations.portraits import StoredPortrait, store_portrait, with_portrait
from vtt.operations.tokens import add_token
from vtt.queries.cutouts import name_of_cutouts
from vtt.records.characters import CHEST, Character, Thing, Token
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Scene
from vtt.text.names import unnumbered

_AS_DRAWN = 90.0  # the facing at which a figure is not turned


def add_figure_token(
    campaign: Campaign,
    scene_id: int,
    near: Point,
    name: str,
    portrait: Portrait,
    figure: bytes,
    size: float = 1.0,
    thing: Thing | None = None,
) -> Token:
    """Place the token of a new monster or, given a `thing`, of a prop. It is drawn from above."""
    key = campaign.files.add(figure)
    with campaign.step(f"Place {name}") as edit:
        token = add_token(campaign, scene_id, near, name, thing, portrait)
        board = campaign.board(scene_id)
        (place,) = free_places(board, near, 1, size, [token.id])
        token = standing_at(board, replace(token, size=size, facing=_AS_DRAWN), place, near)
        characters = [campaign.get(Character, token.character_id)]
        if thing is None:
            characters.append(campaign.find(Character, role="monster")[-1])
        edit.put(token, *(replace(each, figure=key, size=size) for each in characters))
    return token


def make_tokens_of(campaign: Campaign, cutout_ids: Sequence[int], as_chests: bool) -> list[Token]:
    """Put monsters or chests in the places of pictures on the map, which they look like.

    A chest does not take its picture's name, such as "Mimic", since the players read a prop's.
    """
    cutouts = [campaign.get(Cutout, each) for each in cutout_ids]
    what = "a token" if len(cutouts) == 1 else "tokens"
    with campaign.step(f"Make {what} of {name_of_cutouts(cutouts)}") as edit:
        edit.delete(*cutouts)
        return [_token_like(campaign, each, as_chests) for each in cutouts]


def _token_like(campaign: Campaign, cutout: Cutout, as_chest: bool) -> Token:
    name, thing = ("Chest", CHEST) if as_chest else (cutout.name, None)
    pose = cutout.pose
    cell = campaign.get(Scene, cutout.scene_id).grid.cell
    size = token_size(max(pose.width, pose.height) / cell)
    figure = _figure_of(campaign, cutout.name, cutout.picture)
    portrait = make_portrait(campaign.files.read(cutout.picture))
    with campaign.step(f"Place {name}") as edit:
        token = add_figure_token(
            campaign, cutout.scene_id, pose.at, name, portrait, figure, size, thing
        )
        token = replace(token, facing=(_AS_DRAWN + pose.angle) % 360, hidden=cutout.hidden)
        edit.put(token)
    return token


def set_figure(campaign: Campaign, character_id: int, portrait: Portrait, figure: bytes) -> None:
    """Have a character drawn from above. The portrait is for one that has none."""
    character = replace(campaign.get(Character, character_id), figure=campaign.files.add(figure))
    if character.picture is None:
        character = with_portrait(campaign, character, portrait)
    with campaign.step(f"Change {character.name}’s token") as edit:
        edit.put(character, *_facing_as_drawn(campaign, character))


def store_figure(campaign: Campaign, both: tuple[Portrait, bytes]) -> tuple[StoredPortrait, str]:
    """Store a top-down picture as a portrait and as a figure, for `set_figures`."""
    portrait, figure = both
    return store_portrait(campaign, portrait), campaign.files.add(figure)


def set_figures(campaign: Campaign, figures: Mapping[int, tuple[StoredPortrait, str]]) -> int:
    """Give stored figures to those of some characters who are still there, and return how many.

    The portrait with each is for one that has none. A monster's copies on the maps get its new
    figure, unless they have one of their own.
    """
    characters = [each for each in campaign.find(Character) if each.id in figures]
    given = [(each, figures[each.id]) for each in characters]
    by_kind = {(each.name, each.figure): new for each, new in given if each.role == "monster"}
    for copy in campaign.find(Character, role="copy"):
        if new := by_kind.get((unnumbered(copy.name), copy.figure)):
            given.append((copy, new))
    with campaign.step("Set tokens") as edit:
        for character, (portrait, figure) in given:
            face = portrait._asdict() if character.picture is None else {}
            edit.put(replace(character, figure=figure, **face))
            edit.put(*_facing_as_drawn(campaign, character))
    return len(characters)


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
            keys[whole] = campaign.files.add(_figure_of(campaign, character.name, whole))
    with campaign.step("Change how tokens are drawn") as edit:
        for each in characters:
            edit.put(*_facing_as_drawn(campaign, each) if on else ())
            edit.put(
                replace(each, figure=(each.figure or keys[each.whole_picture]) if on else None)
            )


def _figure_of(campaign: Campaign, name: str, key: str) -> bytes:
    portrait = campaign.files.read(key)
    try:
        return make_figure(portrait)
    except Refusal as reason:
        raise Refusal(f"{name}’s picture cannot be drawn from above: {reason}.") from None


def turn_figures(campaign: Campaign, character_ids: Sequence[int]) -> None:
    """Turn the art of figures by a quarter, as for one that was not drawn facing down."""
    characters = [campaign.get(Character, each) for each in character_ids]
    keys = {each.figure for each in characters if each.figure}
    turned = {key: campaign.files.add(turned_figure(campaign.files.read(key))) for key in keys}
    with campaign.step("Turn a token’s art") as edit:
        edit.put(*(replace(each, figure=turned[each.figure]) for each in characters if each.figure))
