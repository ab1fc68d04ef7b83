"""Which roofs are lifted, and what lies under the others."""

from collections.abc import Iterable, Sequence

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask
from vtt.geometry.silhouettes import SOLID, densities
from vtt.records.characters import Character, Token
from vtt.records.cutouts import Cutout, Laid
from vtt.records.scenes import Scene


def closed_roofs(campaign: Campaign, scene: Scene) -> tuple[Cutout, ...]:
    """Return the roofs that hide what is under them: all but the hidden and the lifted.

    A roof is lifted by any of the party or, while the players have one token's view, by that one.
    """
    roofs = campaign.find(Cutout, scene_id=scene.id, tier="roof")
    if not roofs:
        return ()
    tokens = campaign.tokens(scene.id)
    party = campaign.find(Character, side="party")

    def work_out() -> tuple[Cutout, ...]:
        if scene.sight and (chosen := campaign.maybe(Token, scene.watcher)):
            return closed_over(roofs, [chosen.eye])
        ids = {each.id for each in party if not campaign.sheet(each.id).out}
        lifting = (each for each in tokens if each.character_id in ids and not each.hidden)
        return closed_over(roofs, [each.eye for each in lifting])

    cached = campaign.sight(scene.id).cached
    closed = cached("roofs", (roofs, tokens, party, campaign.game), work_out)
    # It stays one object while the same roofs are closed, so caches that it keys outlive a move.
    return cached("same roofs", (roofs, *closed), lambda: closed)


def closed_over(cutouts: Iterable[Cutout], standing: Sequence[Point]) -> tuple[Cutout, ...]:
    """Return the roofs among some cutouts that are not hidden, and over none of these."""
    points = np.array(standing).reshape(-1, 2)
    roofs = (each for each in cutouts if each.tier == "roof" and not each.hidden)
    return tuple(roof for roof in roofs if not under_roofs([roof], points).any())


def under_roofs(roofs: Sequence[Laid], points: Floats) -> Mask:
    """Return which points have a solid part of any of these roofs over them."""
    covered = np.zeros(len(points), bool)
    if not (roofs and len(points)):
        return covered
    xs, ys = points.T
    (low_x, low_y), (high_x, high_y) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    for roof in roofs:
        left, top, right, bottom = roof.pose.box
        if left <= high_x and right >= low_x and top <= high_y and bottom >= low_y:
            covered |= densities(roof.silhouette, roof.pose, xs, ys) == SOLID
    return covered
