"""A tile's sight and what it explores, against plain answers that keep nothing."""

from contextlib import closing
from shutil import copy

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from tests.vtt.sight.test_kept_sight import Maze
from vtt.campaign.audience import Audience
from vtt.drawables.fog import FogPatch
from vtt.geometry.rasters import TILE
from vtt.records.scenes import FogTile
from vtt.secrecy.visibility import players_vision
from vtt.session.opening import open_campaign


def filtered(mask, by, pick):
    for axis in (0, 1):
        mask = pick(sliding_window_view(mask, 2 * by + 1, axis), axis=2)
    return mask


@pytest.mark.parametrize("seed", range(2))
def test_a_tile_shows_the_points_that_are_seen_and_has_colour_on_no_others(campaign, seed):
    maze = Maze(campaign, seed)
    vision = players_vision(campaign, maze.id)
    raster = vision.eyes[0].far.raster
    patches = campaign.sight(maze.id).in_sight(vision)
    assert any(each.glow is not None for each in patches.values())
    for tile, patch in patches.items():
        points = np.stack(np.meshgrid(*raster.centres(tile)), axis=2).reshape(-1, 2)
        seen = vision.sees(points).reshape(raster.size, -1)
        expected = filtered(filtered(seen, 1, np.all), raster.border - 1, np.any)
        assert np.array_equal(patch.level > 0, expected)
        if patch.glow is not None:
            assert not patch.glow[~(seen[raster.inner] & expected)].any()


@pytest.mark.parametrize("seed", range(2))
def test_the_same_ground_is_explored_as_by_a_campaign_that_has_just_been_opened(
    campaign, tmp_path, seed
):
    maze = Maze(campaign, seed)
    for number in range(15):
        state = maze.chance.getstate()
        with closing(open_campaign(copy(campaign.path, tmp_path / f"{number}.campaign"))) as fresh:
            fresh.audience = Audience("watching", maze.id)
            for maze.campaign in (fresh, campaign):
                maze.chance.setstate(state)
                maze.play()
            assert campaign.find(FogTile) == fresh.find(FogTile)
        if number % 3 == 0:  # and the same is played again, on ground that is unexplored again
            campaign.undo()
            maze.chance.setstate(state)


def test_patches_tell_their_differences_from_each_other_however_often_they_are_asked():
    rng = np.random.default_rng(1)
    patches = []
    for _ in range(6):
        level, glow = np.zeros((TILE, TILE), np.uint8), np.zeros((TILE, TILE), np.uint32)
        level[tuple(rng.integers(0, TILE, 2))] = 255
        glow[tuple(rng.integers(0, TILE, 2))] = 1 << 24
        patches.append(FogPatch(level, glow))
    for one, other in rng.choice(patches, (60, 2)):
        rows, columns = np.nonzero((one.level != other.level) | (one.glow != other.glow))
        if one is other:
            assert one.differences(other) is None
        else:
            box = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
            assert one.differences(other) == box
