"""What the lab's page and the start-fight list ask of the window's thread, in a large dungeon."""

import time

import pytest
from msgspec.structs import replace

from tests.helpers import at, put, wall_up
from vtt.operations.scenes import add_blank_scene
from vtt.queries.lineup import candidates, match_as_it_stands
from vtt.session.opening import open_campaign

pytestmark = pytest.mark.benchmark(timer=time.process_time)


@pytest.fixture
def campaign(campaign_path):
    with open_campaign(campaign_path) as opened:
        yield opened


@pytest.fixture
def dungeon(campaign):
    """100 rooms of 10 by 10 cells with shut doors: five heroes in one, two monsters in the rest."""
    scene = add_blank_scene(campaign)
    with campaign.step("Build") as edit:
        edit.put(replace(scene, width=10_000, height=10_000))
        for x in range(0, 100, 10):
            for y in range(0, 100, 10):
                wall_up(campaign, scene, (x, y + 9), (x, y), (x + 9, y))
                wall_up(campaign, scene, (x + 9, y), (x + 10, y), kind="door")
                wall_up(campaign, scene, (x, y + 9), (x, y + 10), kind="door")
                role, count = ("monster", 2) if x or y else ("hero", 5)
                for place in range(count):
                    put(campaign, scene, f"R{x}-{y}-{place}", at(x + 2 + place, y + 5), role)
    return scene.id


def test_finding_who_would_meet(benchmark, campaign, dungeon):
    everyone = benchmark(candidates, campaign, dungeon)
    assert sum(not each.why_out for each in everyone) == 7


def test_lining_up_those_who_are_ticked(benchmark, campaign, dungeon):
    joining = {each.character_id: 1 for each in candidates(campaign, dungeon)[:105]}
    assert len(benchmark(match_as_it_stands, campaign, dungeon, joining).enemies) == 100
