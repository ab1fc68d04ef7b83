"""The players see pictures and props as they last saw them, and nothing under a roof."""

from random import Random

import numpy as np
import pytest

from tests.art import BLUE, GREEN, RED, art, lay, over_cells
from tests.helpers import at, contents, levels, put, reveal, wall_up
from vtt.campaign.audience import Audience
from vtt.drawables.serialising import encode_view
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.media.pictures import key_of
from vtt.operations import cutouts, lights, moves, tokens, walls, zones
from vtt.operations.audience import set_audience
from vtt.operations.copy_records import copy_records
from vtt.operations.fog import forget_explored, paint_fog
from vtt.operations.scene_turning import turn_scene
from vtt.operations.scenes import add_scene, delete_scenes
from vtt.records.characters import Thing
from vtt.records.cutouts import Cutout, CutoutMemory, PropMemory
from vtt.records.scenes import Scene
from vtt.secrecy.exposure import exposed_by
from vtt.sight.fog import HIDDEN, Polygon
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

WEST, EAST = (2, 2), (6, 2)


class House:
    """Two rooms, (1,1)-(4,5) and (4,1)-(8,5), with a shut door. Mara is in the western one."""

    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = scene = add_scene(campaign, Draft("House", 1400, 700, Grid(100)))
        with campaign.step("Build"):
            wall_up(campaign, scene, (1, 1), (8, 1), (8, 5), (1, 5), (1, 1))
            wall_up(campaign, scene, (4, 1), (4, 5))
            self.door = wall_up(campaign, scene, (4, 2), (4, 3), kind="door").id
            lights.set_sight(campaign, scene.id, True)
            self.mara = put(campaign, scene, "Mara", at(*WEST))
        self.builder = PlayersViewBuilder(GmViewBuilder(campaign))
        set_audience(campaign, Audience("watching", scene.id))

    def lay(self, *cells, **how):
        return lay(self.campaign, self.scene, cells, **how)

    def chest(self, *cell):
        return tokens.add_token(
            self.campaign, self.scene.id, at(*cell), "Chest", Thing("gift"), None
        )

    def go(self, *cell):
        moves.move_tokens(self.campaign, {self.mara.id: at(*cell)})

    @property
    def view(self):
        return self.builder.view(self.scene.id)

    def color_at(self, *cell):
        """Of the topmost picture that the players get at the middle of a cell."""
        x, y = at(*cell)
        colors = {key_of(art(each).data): each for each in (RED, GREEN, BLUE)}
        for each in reversed(self.view.cutouts):
            left, top, right, bottom = each.pose.box
            in_gap = any(a <= x < c and b <= y < d for a, b, c, d in each.gaps)
            if left < x < right and top < y < bottom and not in_gap:
                return colors[each.picture]
        return None


@pytest.fixture
def house(campaign):
    return House(campaign)


def test_what_changes_unseen_stays_as_it_was_until_it_is_seen_again(house, campaign):
    moved, gone, hidden = (house.lay(5, row, 6, row + 1) for row in (1, 3, 4))
    chest, crate = house.chest(7, 1), house.chest(7, 3)
    assert (house.view.cutouts, house.view.props) == ((), ())
    house.go(*EAST)
    assert (len(house.view.cutouts), house.view.props) == (3, ())
    house.go(*WEST)
    assert [each.at for each in house.view.props] == [chest.at, crate.at]
    before = encode_view(house.view)
    for change in (
        lambda: cutouts.pose_cutouts(campaign, {moved.id: over_cells(6, 1, 7, 2)}),
        lambda: cutouts.delete_cutouts(campaign, [gone.id]),
        lambda: cutouts.hide_cutouts(campaign, [hidden.id], True),
        lambda: house.lay(4, 1, 5, 5, color=BLUE),  # it touches the wall
        lambda: moves.move_tokens(campaign, {chest.id: at(7, 4)}),
        lambda: tokens.delete_tokens(campaign, [crate.id]),
        lambda: house.chest(6, 4),
    ):
        change()
        assert encode_view(house.view) == before
    unseen = contents(campaign)
    house.go(*EAST)
    seen = [house.color_at(*cell) for cell in ((5, 1), (6, 1), (5, 3), (5, 4), (4, 4))]
    assert seen == [None, RED, None, None, BLUE]
    assert len(campaign.find(CutoutMemory)) == 2
    assert sorted((each.x, each.y) for each in campaign.find(PropMemory)) == [at(6, 4), at(7, 4)]
    campaign.undo()
    assert contents(campaign) == unseen
    assert encode_view(house.view) == before


def test_a_rug_in_two_rooms_comes_and_goes_a_room_at_a_time(house, campaign):
    house.go(*EAST)
    house.go(*WEST)
    rug = house.lay(3, 3, 6, 5)
    house.chest(1, 1)
    assert (house.color_at(3, 4), house.color_at(5, 4)) == (RED, None)
    house.go(*EAST)
    assert [each.gaps for each in house.view.cutouts] == [()]
    cutouts.delete_cutouts(campaign, [rug.id])
    assert (house.color_at(3, 4), house.color_at(5, 4)) == (RED, None)
    turn_scene(campaign, house.scene.id, 1)
    assert (house.color_at(2, 3), house.color_at(2, 5)) == (RED, None)
    assert [each.at for each in house.view.props] == [at(5, 1)]
    campaign.undo()
    house.go(*WEST)
    assert (house.view.cutouts, campaign.find(CutoutMemory)) == ((), ())


@pytest.mark.parametrize("cells", [(3, 3, 6, 5), (4, 1, 8, 5), (3.9, 0.9, 8.1, 5.1)])
def test_no_strip_of_a_rug_that_is_gone_stays_along_a_wall(house, campaign, cells):
    rug = house.lay(*cells)
    for cell in (EAST, (5, 4), WEST):
        house.go(*cell)
    house.go(*EAST)
    cutouts.delete_cutouts(campaign, [rug.id])
    for left_over in house.view.cutouts:
        for x in range(402, min(800, 100 * int(cells[2]))):
            assert any(a <= x < c and b <= 450 < d for a, b, c, d in left_over.gaps), x
    house.go(*WEST)
    assert house.view.cutouts == ()


def test_what_a_hero_passes_is_remembered_and_a_clear_corner_shows_nothing(house, campaign):
    wall_up(campaign, house.scene, (10, 0), (10, 3), (14, 3))
    house.lay(8.5, 2, 11, 7, notched=True, color=BLUE)  # only what is clear is inside those walls
    house.go(12, 1)
    assert house.view.cutouts == ()
    house.go(*WEST)
    house.lay(5, 2, 6, 3), house.chest(7, 1)
    wall_up(campaign, house.scene, (8, 2), (8, 3), kind="curtain")
    wall_up(campaign, house.scene, (4, 2), (4, 3), kind="curtain")
    assert house.color_at(5, 2) is None
    house.go(9, 2)
    assert (house.color_at(5, 2), [each.at for each in house.view.props]) == (RED, [at(7, 1)])


def test_the_fog_brush_forgets_and_shows_afresh(house, campaign):
    east = Polygon.box((400, 100), (800, 500))
    rug, _ = house.lay(5, 3, 7, 4), house.chest(7, 1)
    house.go(*EAST)
    house.go(*WEST)
    cutouts.pose_cutouts(campaign, {rug.id: over_cells(5, 4, 7, 5)})
    remembered = encode_view(house.view)
    for forget in (
        lambda: paint_fog(campaign, house.scene.id, east, HIDDEN),
        lambda: forget_explored(campaign, house.scene.id),
    ):
        forget()
        assert (house.view.cutouts, house.view.props) == ((), ())
        assert campaign.find(CutoutMemory) == campaign.find(PropMemory) == ()
        campaign.undo()
        assert encode_view(house.view) == remembered
    reveal(campaign, house.scene, (400, 100), (800, 500))
    assert (house.color_at(5, 3), house.color_at(5, 4)) == (None, RED)
    house.lay(5, 1, 6, 2)
    assert house.color_at(5, 1) is None
    lights.set_sight(campaign, house.scene.id, False)
    assert house.color_at(5, 1) == RED
    lights.set_sight(campaign, house.scene.id, True)
    assert house.color_at(5, 1) == RED


def test_nothing_is_learnt_behind_a_blackout(house, campaign):
    set_audience(campaign, Audience("blind", house.scene.id))
    rug = house.lay(1, 1, 2, 2)
    cutouts.delete_cutouts(campaign, [rug.id])
    house.lay(2, 4, 3, 5)
    assert campaign.find(CutoutMemory) == ()
    set_audience(campaign, Audience("watching", house.scene.id))
    assert [each.pose for each in campaign.find(CutoutMemory)] == [over_cells(2, 4, 3, 5)]


@pytest.mark.parametrize("sight", [True, False])
def test_a_roof_hides_all_under_it_until_a_hero_is(house, campaign, sight):
    scene = house.scene
    walls.swing_door(campaign, house.door)
    house.go(10, 2)
    forget_explored(campaign, scene.id)
    if not sight:
        lights.set_sight(campaign, scene.id, False)
        reveal(campaign, scene, (0, 0), (1400, 700))
    house.lay(1, 1, 8, 5, color=GREEN, tier="roof")
    wall_up(campaign, scene, (8, 2), (8, 3), kind="window")
    house.go(9, 2)
    before = encode_view(house.view)
    assert house.color_at(2, 4) == GREEN
    ghoul = put(campaign, scene, "Ghoul", at(6, 2), "monster")
    house.lay(5, 2, 7, 3), house.chest(7, 2)
    house.lay(6, 2, 7, 3, color=BLUE, tier="over")
    zone = zones.keep_shape(campaign, scene.id, AreaTemplate("circle", at(5, 2), at(5.5, 2)))
    zones.change_zone(campaign, zone.id, blocks_sight=not sight)
    assert encode_view(house.view) == before
    house.go(6, 4)
    assert ghoul.id in [each.id for each in house.view.pieces]
    assert (house.color_at(6, 2), house.color_at(2, 4)) == (BLUE, None)
    tokens.set_hidden(campaign, [house.mara.id], True)
    assert house.color_at(6, 2) == GREEN
    campaign.undo()
    house.go(9, 2)
    view = house.view
    assert (len(view.pieces), len(view.cutouts), view.props, view.lines.zones) == (1, 1, (), ())


def test_a_roof_is_found_by_its_wall_and_keeps_off_what_is_hidden_by_hand(house, campaign):
    roof = house.lay(10, 1, 13, 5, color=GREEN, tier="roof")
    wall_up(campaign, house.scene, (10, 1), (13, 1), (13, 5), (10, 5), (10, 1))
    unseen = house.view
    assert unseen.cutouts == ()
    house.go(9, 2)
    assert house.color_at(12, 4) == GREEN
    assert "a picture" in exposed_by(house.view, unseen)
    paint_fog(campaign, house.scene.id, Polygon.box((1200, 0), (1400, 700)), HIDDEN)
    assert (house.color_at(11, 4), house.color_at(12, 4)) == (GREEN, None)
    house.go(*WEST)
    before = encode_view(house.view)
    cutouts.delete_cutouts(campaign, [roof.id])
    assert encode_view(house.view) == before
    house.go(9, 2)
    assert house.view.cutouts == ()


def test_a_copy_of_a_scene_remembers_as_much_and_deleting_leaves_nothing(house, campaign):
    house.lay(5, 3, 7, 4), house.chest(7, 1)
    house.go(*EAST)
    house.go(*WEST)
    (copy,) = copy_records(campaign, campaign, [campaign.get(Scene, house.scene.id)])
    view = house.builder.view(copy.id)
    assert (view.cutouts, view.props) == (house.view.cutouts, house.view.props) != ((), ())
    delete_scenes(campaign, [copy.id, house.scene.id])
    assert not any(map(campaign.find, (Cutout, CutoutMemory, PropMemory)))


@pytest.mark.parametrize("seed", range(3))
def test_each_cell_shows_what_lay_on_it_when_it_was_last_in_sight(house, campaign, seed):
    """The oracle keeps a colour for each cell, and knows only which room Mara is in."""
    rng, laid, remembered, room = Random(seed), [], {}, WEST
    cells = [(x, y) for x in range(1, 8) for y in range(1, 5)]

    def somewhere():
        left, top = rng.randint(1, 7), rng.randint(1, 4)
        return left, top, min(8, left + rng.randint(1, 4)), min(5, top + rng.randint(1, 2))

    for _ in range(25):
        what = rng.choice(["lay", "lay", "move", "move", "delete", "go", "go"] if laid else ["lay"])
        if what == "lay":
            box, color = somewhere(), rng.choice([RED, GREEN, BLUE])
            laid.append([house.lay(*box, color=color).id, box, color])
        elif what == "move":
            (chosen := rng.choice(laid))[1] = somewhere()
            cutouts.pose_cutouts(campaign, {chosen[0]: over_cells(*chosen[1])})
        elif what == "delete":
            cutouts.delete_cutouts(campaign, [laid.pop(rng.randrange(len(laid)))[0]])
        else:
            house.go(*(room := EAST if room == WEST else WEST))
        for x, y in (cell for cell in cells if (cell[0] < 4) == (room == WEST)):
            over = [color for _, (a, b, c, d), color in laid if a <= x < c and b <= y < d]
            remembered[x, y] = over[-1] if over else None
        shown = levels(house.view)
        for cell in cells:
            assert bool(shown[tuple(np.array(at(*cell), int)[::-1] // 3)]) == (cell in remembered)
        assert {cell: house.color_at(*cell) for cell in remembered} == remembered
