from types import SimpleNamespace

import pytest

from tests.helpers import at, put, wall_up
from vtt.operations import lights, scenes
from vtt.operations.passages import add_passage


@pytest.fixture
def inn(campaign):
    """Two heroes in a hall (1,1)-(9,6). Stairs at (3,3) go down to a cellar (10,10)-(13,12)."""
    with campaign.step("Build"):
        hall, cellar = (scenes.add_blank_scene(campaign) for _ in "ab")
        scenes.rename_scene(campaign, hall.id, "Hall")
        scenes.rename_scene(campaign, cellar.id, "Cellar")
        wall_up(campaign, hall, (1, 1), (9, 1), (9, 6), (1, 6), (1, 1))
        wall_up(campaign, cellar, (10, 10), (13, 10), (13, 12), (10, 12), (10, 10))
        for scene in (hall, cellar):
            lights.set_sight(campaign, scene.id, True)
        stairs = add_passage(campaign, "Stairs down", (hall.id, at(3, 3)), (cellar.id, at(10, 10)))
        mara = put(campaign, hall, "Mara", at(2, 3))
        bram = put(campaign, hall, "Bram", at(7, 4))
    return SimpleNamespace(hall=hall, cellar=cellar, stairs=stairs, mara=mara, bram=bram)
