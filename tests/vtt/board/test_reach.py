import math
from random import Random

import pytest
from shapely import LineString, MultiLineString

from tests.helpers import at, put, wall_up
from vtt.board.reach import reach_of
from vtt.board.templates import cells_of, tokens_in
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftWall
from vtt.operations.scenes import add_scene
from vtt.operations.tokens import set_size


def plain_search(grid, start, walls, taken, most):
    """Every step is tried against every wall, until nothing gets cheaper."""
    costs, changed = {start: 0}, True
    while changed:
        changed = False
        for (i, j), so_far in list(costs.items()):
            for (a, b), cost in grid.moves:
                cell, total = (i + a, j + b), so_far + cost
                x, y = grid.centre(cell)
                if (
                    total < min(costs.get(cell, math.inf), most + 0.501) - 1e-9
                    and cell not in taken
                ):
                    step = LineString([grid.centre((i, j)), (x, y)])
                    if 0 <= x < 1500 and 0 <= y < 1500 and not step.intersects(walls):
                        costs[cell], changed = total, True
    return costs


@pytest.mark.parametrize("seed", range(12))
def test_reach_agrees_with_a_plain_search(campaign, seed):
    rng, kind = Random(seed), ("square", "hex-pointy", "hex-flat")[seed % 3]
    grid = Grid(
        rng.uniform(80, 110), 13, 29, kind, diagonal=("one", "alternate", "two", "exact")[seed % 4]
    )
    starts = [(rng.uniform(0, 1500), rng.uniform(0, 1500)) for _ in range(25)]
    ends = [((x, y), (x + rng.uniform(-350, 350), y + rng.uniform(-350, 350))) for x, y in starts]
    scene = add_scene(
        campaign, Draft("Maze", 1500, 1500, grid, walls=[DraftWall(*e) for e in ends])
    )
    mover, *others = (
        put(campaign, scene, f"T{n}", (rng.uniform(400, 1100), rng.uniform(400, 1100)))
        for n in range(6)
    )
    found = reach_of(campaign.board(mover.scene_id), mover, 6).walk.costs
    # A step keeps a hundredth of a cell clear of a wall's end, so the truth lies between these.
    loose_walls = MultiLineString(ends)
    taken = {grid.cell_at(each.at) for each in others}
    loose, strict = (
        plain_search(grid, grid.cell_at(mover.at), walls, taken, 6)
        for walls in (loose_walls, loose_walls.buffer(2))
    )
    assert strict.keys() <= found.keys() <= loose.keys()
    assert len(strict) >= 0.85 * len(loose)
    for cell, cost in found.items():
        assert loose[cell] - 0.01 <= cost <= strict.get(cell, math.inf) + 0.01


def test_an_ogre_does_not_fit_through_a_narrow_door(campaign, scene):
    wall_up(campaign, scene, (5, 0), (5, 4))
    wall_up(campaign, scene, (5, 5), (5, 20))
    ogre = put(campaign, scene, "Ogre", at(2, 4))
    assert at(6, 4) in reach_of(campaign.board(ogre.scene_id), ogre, 6).cells
    set_size(campaign, [ogre.character_id], 2)
    assert (
        max(x for x, _ in reach_of(campaign.board(scene.id), campaign.tokens(scene.id)[0], 6).cells)
        < 500
    )


@pytest.mark.parametrize(
    ("kind", "end", "count"),
    [
        ("circle", (1200, 1000), 12),
        ("box", (1300, 1200), 6),
        ("line", (1400, 1000), 4),
        ("cone", (1400, 1000), 8),
    ],
)
def test_areas_mark_the_cells_whose_middles_they_hold(campaign, scene, kind, end, count):
    assert (
        len(cells_of(campaign.board(scene.id), AreaTemplate(kind, (1000, 1000), end, 100))) == count
    )


def test_walls_cut_an_area_if_wished(campaign, scene):
    near, behind = (put(campaign, scene, name, at(x, 5)) for name, x in (("A", 4), ("B", 7)))
    wall_up(campaign, scene, (6, 0), (6, 12))
    for cut, inside in ((False, [near, behind]), (True, [near])):
        assert (
            tokens_in(
                campaign.board(scene.id), AreaTemplate("circle", at(5, 5), at(8, 5), 100, cut)
            )
            == inside
        )
