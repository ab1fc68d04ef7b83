"""The players' memory of a scene. It grows in the step that shows them more, and undoes with it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import msgspec
import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.remembering import remember_what_is_seen
from vtt.records.characters import Character, Token
from vtt.records.scenes import FogTile, Scene
from vtt.secrecy.roofs import closed_roofs
from vtt.secrecy.visibility import eye_of, players_vision, veils_on
from vtt.sight import fog
from vtt.sight.imprints import imprint_of, not_under
from vtt.sight.vision import Eye

_MOST_STOPS = 40


def eyes_along(campaign: Campaign, token: Token, way: Sequence[Point]) -> list[Eye]:
    """Return an eye for each cell of a way but the last. A lamp that shines all round goes too."""
    grid = campaign.get(Scene, token.scene_id).grid
    lamp = campaign.get(Character, token.character_id).lamp
    stops = [point for start, end in pairwise(way) for point in grid.between(start, end)[:-1]]
    walls = campaign.sight(token.scene_id).walls
    # A leg may brush a wall's end, and from there its far side could be seen.
    clear = [point for point in stops if walls.nearest(point, grid.cell / 100) is None]
    lit = lamp.dim if lamp and lamp.cone >= 360 else 0
    stride = len(clear) // _MOST_STOPS + 1
    eyes = []
    for x, y in clear[::stride]:
        passing = msgspec.structs.replace(token, x=x, y=y, lean=(0, 0))
        eyes.append(eye_of(campaign, passing, veils_on(campaign, token.scene_id, passing), lit))
    return eyes


def explore(campaign: Campaign, scene_id: int, passing: Sequence[Eye] = ()) -> None:
    """Add what is in sight now, and what `passing` eyes saw, to the players' memory."""
    scene = campaign.get(Scene, scene_id)
    if not (scene.sight and campaign.audience.follows_play_on(scene_id)):
        return
    watcher = campaign.maybe(Token, scene.watcher)
    if watcher and campaign.get(Character, watcher.character_id).side != "party":
        return  # a glimpse through another's eyes is not the party's knowledge
    scene_sight = campaign.sight(scene_id)
    vision = players_vision(campaign, scene_id).with_eyes(passing)
    tiles = {(each.across, each.down): each for each in campaign.find(FogTile, scene_id=scene_id)}
    stored = defaultdict(lambda: fog.BLANK, {place: each.states for place, each in tiles.items()})
    news = {
        place: new
        for place, sight in scene_sight.tiles_in_line(vision).items()
        if (new := sight.news_to(stored[place])) is not None
    }
    roofs = (imprint_of(scene, each) for each in closed_roofs(campaign, scene))
    with campaign.step("Explore") as edit:
        remember_what_is_seen(campaign, scene, passing)
        grown = []
        for place, new in not_under(news, roofs).items():
            if new.any():
                states = fog.unpack(stored[place]) | new.view(np.uint8) * np.uint8(fog.EXPLORED)
                tile_id = tiles[place].id if place in tiles else edit.new_id()
                grown.append(FogTile(tile_id, scene_id, *place, states=fog.pack(states)))
        edit.put(*grown)
