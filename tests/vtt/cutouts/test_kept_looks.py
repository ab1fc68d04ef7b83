"""What is kept between looks at a scene's pictures gives what would be worked out from nothing."""

from random import Random

import numpy as np
import pytest

from tests.art import over_cells
from tests.helpers import wall_up
from tests.vtt.cutouts.test_memory import House
from vtt.geometry.blocks import Block
from vtt.operations import cutouts, moves, walls
from vtt.operations.fog import forget_explored, paint_fog
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Scene
from vtt.secrecy import cutout_memory
from vtt.secrecy.roofs import closed_over, closed_roofs
from vtt.secrecy.shown_cutouts import CutoutClipper
from vtt.sight.fog import HIDDEN, Polygon


@pytest.fixture
def checked_looks(monkeypatch):
    """Hold every look, also those along a way, against one that passes over no picture."""
    after_look = cutout_memory.after_look
    passed_over = []

    def checked(*arguments):
        *plain, has_no_news = arguments

        def counted(*picture):
            passed_over.append(has_no_news(*picture))
            return passed_over[-1]

        after = after_look(*plain, counted)
        assert after == after_look(*plain)
        return after

    monkeypatch.setattr(cutout_memory, "after_look", checked)
    return passed_over


@pytest.mark.parametrize("seed", range(2))
def test_after_any_moves_edits_and_undoing_it_is_as_from_nothing(campaign, checked_looks, seed):
    rng = Random(seed)
    house = House(campaign)
    for x in (2, 3, 5, 6, 7):
        wall_up(campaign, house.scene, (x, 1 + x % 2 * 2), (x, 3 + x % 2 * 1.5))

    def somewhere():
        left, top = rng.uniform(0.5, 7), rng.uniform(0.5, 4)
        return left, top, left + rng.uniform(0.5, 2), top + rng.uniform(0.5, 2)

    for tier in ["under"] * 8 + ["over", "roof", "roof"]:
        house.lay(*somewhere(), tier=tier, notched=rng.random() < 0.5)
    clipper = CutoutClipper()
    for _ in range(45):
        match rng.randrange(12):
            case 0:
                chosen = rng.choice(campaign.find(Cutout))
                cutouts.pose_cutouts(campaign, {chosen.id: over_cells(*somewhere())})
            case 1:
                walls.swing_door(campaign, house.door)
            case 2:
                forget_explored(campaign, house.scene.id)
            case 3:
                x, y = rng.uniform(100, 700), rng.uniform(100, 400)
                paint_fog(campaign, house.scene.id, Polygon.box((x, y), (x + 60, y + 60)), HIDDEN)
            case 4 | 5:
                campaign.undo()
                if rng.random() < 0.4:
                    campaign.redo()
            case _:
                place = rng.uniform(110, 790), rng.uniform(110, 490)
                moves.move_tokens(campaign, {house.mara.id: place}, lifted=rng.random() < 0.6)
        scene = campaign.get(Scene, house.scene.id)
        (mara,) = campaign.tokens(scene.id)
        assert closed_roofs(campaign, scene) == closed_over(campaign.find(Cutout), [mara.eye])
        shown = scene, cutout_memory.memories_now(campaign, scene), house.view.cover, None
        assert clipper.clip(*shown)[1] == CutoutClipper().clip(*shown)[1]
    assert 0.2 < np.mean(checked_looks) < 1


def test_the_boxes_of_a_mask_cover_its_points_once_and_no_others():
    rng = np.random.default_rng(1)
    block = Block(range(3, 12), range(5, 11), 2)
    for share in (0, 0.3, 0.7, 1):
        mask = rng.random(block.shape) < share
        covered = np.zeros((11, 12), int)
        for left, top, right, bottom in np.array(block.boxes(mask), int) // 2:
            covered[top:bottom, left:right] += 1
        assert (covered[5:, 3:] == mask).all()
        assert covered.sum() == mask.sum()
