"""A clicked room becomes a polygon."""

import numpy as np

from tests.helpers import at, wall_up
from vtt.queries.room_shapes import shape_of_room


def test_a_room_s_polygon_holds_its_cells_but_none_of_a_room_within_it(pits):
    campaign, scene = pits.campaign, pits.scene
    wall_up(campaign, scene, (20, 2), (28, 2), (28, 12), (23, 12), (20, 9), (20, 2))
    wall_up(campaign, scene, (22, 4), (25, 4), (25, 7), (22, 7), (22, 4))
    room = campaign.sight(scene.id).rooms.at(at(21, 3))
    shape = shape_of_room(room, scene.grid.cell)
    cells = [(i, j) for i in range(18, 30) for j in range(14) if j - i != 9 - 20]
    expected = [
        20 <= i < 28 and 2 <= j < 12 and j - i < 9 - 20 and not (22 <= i < 25 and 4 <= j < 7)
        for i, j in cells
    ]
    assert shape.holds(np.array([at(*each) for each in cells])).tolist() == expected
    assert len(shape.corners) < 20
