"""Pictures to lay on maps."""

from functools import cache

import numpy as np

from tests.helpers import encode
from vtt.geometry.pose import Pose
from vtt.media.cutouts import make_art
from vtt.operations import cutouts
from vtt.records.cutouts import Cutout

RED, GREEN, BLUE = (250, 0, 0), (0, 250, 0), (0, 0, 250)


@cache
def shape(color=RED, notched=False, size=(64, 64)):
    """A PNG of one colour. If notched, its top right quarter is clear."""
    width, height = size
    pixels = np.full((height, width, 4), (*color, 255), np.uint8)
    if notched:
        pixels[: height // 2, width // 2 :, 3] = 0
    return encode(pixels)


@cache
def art(color=RED, notched=False):
    return make_art("Rug", shape(color, notched))


def over_cells(left, top, right, bottom):
    """The pose between those grid lines of a blank scene."""
    return Pose(
        50 * (left + right), 50 * (top + bottom), 100 * (right - left), 100 * (bottom - top)
    )


def lay(campaign, scene, cells, color=RED, tier="under", hidden=False, notched=False):
    with campaign.step("Lay"):
        (laid,) = cutouts.lay_art(campaign, scene.id, [art(color, notched)], (50, 50))
        cutouts.pose_cutouts(campaign, {laid.id: over_cells(*cells)})
        cutouts.set_tier(campaign, [laid.id], tier)
        cutouts.hide_cutouts(campaign, [laid.id], hidden)
    return campaign.get(Cutout, laid.id)
