"""Finding a scene's pictures."""

from collections.abc import Sequence
from operator import attrgetter

from rules.numbers import plural
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.geometry.silhouettes import CLEAR, density_at
from vtt.records.cutouts import Cutout


def cutouts_on(campaign: Campaign, scene_id: int | None) -> list[Cutout]:
    """Return a scene's cutouts, from the bottom up."""
    return sorted(campaign.find(Cutout, scene_id=scene_id), key=attrgetter("appearance"))


def cutouts_at(campaign: Campaign, scene_id: int | None, at: Point) -> list[Cutout]:
    """Return the cutouts that are drawn at a point, from the top down.

    Roofs come last, so that what is under one is picked first.
    """
    x, y = at
    found = []
    for cutout in campaign.find(Cutout, scene_id=scene_id):
        left, top, right, bottom = cutout.pose.box
        is_near = left <= x <= right and top <= y <= bottom
        if is_near and density_at(cutout.silhouette, cutout.pose, at) > CLEAR:
            found.append(cutout)
    return sorted(found, key=lambda each: (each.tier != "roof", each.appearance), reverse=True)


def name_of_cutouts(cutouts: Sequence[Cutout]) -> str:
    return cutouts[0].name if len(cutouts) == 1 else plural(len(cutouts), "picture")
