"""A party dragged from a hall, down a corridor with a bend, to a vault."""

import math
from itertools import combinations

import numpy as np
import pytest

from tests.helpers import at, contents, dice, wall_up
from tests.vtt.zones.webs import Webs, box
from ui.features.tools.group_drag import GroupDrag
from vtt.operations import characters, lights, walls
from vtt.operations.fog import paint_all_fog
from vtt.records.scenes import Wall
from vtt.secrecy.known_ground import known_ground
from vtt.sight import fog
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


class Crypt(Webs):
    """The hall is (1,1)-(5,5). The corridor runs along row 2 to column 10, and down it to row 8.

    The vault is (7,9)-(14,13), and the closet (1,5)-(5,8) lies behind a secret door.
    """

    def __init__(self, path):
        super().__init__(path)
        campaign, scene = self.campaign, self.scene
        with campaign.step("Build") as edit:
            edit.delete(*campaign.find(Wall))
            hall = (5, 3), (5, 5), (1, 5), (1, 1), (5, 1), (5, 2)
            vault = (11, 9), (14, 9), (14, 13), (7, 13), (7, 9), (10, 9)
            wall_up(campaign, scene, *hall, (11, 2), *vault, (10, 3), (5, 3))
            wall_up(campaign, scene, (1, 5), (1, 8), (5, 8), (5, 5))
            wall_up(campaign, scene, (2, 5), (3, 5), kind="secret_door")
            for name in "ABCD":
                self.library[name] = characters.add_character(campaign, "hero", name).id
            cells = (3, 2), (2, 2), (3, 3), (2, 3)
            self.party = [self.place(name, *cell) for name, cell in zip("ABCD", cells, strict=True)]

    def darken(self):
        paint_all_fog(self.campaign, self.scene.id, fog.HIDDEN)
        paint_all_fog(self.campaign, self.scene.id, fog.UNSET)
        lights.set_sight(self.campaign, self.scene.id, True)

    def drag(self, *cells, faces=(), lifted=False, who=None):
        held, *rest = map(self.token, who or self.party)
        drag = GroupDrag(self.campaign, held, rest, None)
        for cell in cells:
            drag.lead_to(at(*cell), lifted)
        self.objections = drag.drop(dice(*faces)) if drag.places else []
        return drag.hindrance

    @property
    def cells(self):
        return [tuple(int(x // 100) for x in self.token(each).at) for each in self.party]

    def knows(self, *cells):
        return known_ground(self.campaign, self.scene.id)(
            np.array([at(*c) for c in cells])
        ).tolist()


@pytest.fixture
def crypt(tmp_path):
    table = Crypt(tmp_path / "crypt.campaign")
    yield table
    table.campaign.close()


def test_a_group_files_down_a_corridor_and_keeps_its_shape_in_a_room(crypt):
    before = contents(crypt.campaign)
    assert crypt.drag((10, 4)) == ""
    assert (crypt.cells[0], set(crypt.cells[1:])) == ((10, 4), {(10, 3), (10, 2), (9, 2)})
    crypt.campaign.undo()
    assert contents(crypt.campaign) == before
    crypt.drag((12, 10))
    assert (crypt.cells, crypt.objections) == ([(12, 10), (11, 10), (12, 11), (11, 11)], [])


def test_the_way_is_explored_and_a_slip_past_a_wall_explores_nothing(crypt):
    crypt.darken()
    assert "Hold Ctrl" in crypt.drag((2, 6), who=crypt.party[3:])
    assert (crypt.cells[3], crypt.knows((2, 6), (10, 6), (12, 10))) == ((2, 4), [False] * 3)
    crypt.drag((12, 10))
    assert crypt.knows((2, 6), (10, 6), (12, 10)) == [False, True, True]

    crypt.campaign.undo()
    wall_up(crypt.campaign, crypt.scene, (5, 6), (10, 6))
    wall_up(crypt.campaign, crypt.scene, (5, 7), (10, 7))
    for x in (5, 10):
        door = wall_up(crypt.campaign, crypt.scene, (x, 6), (x, 7), kind="door")
        walls.swing_door(crypt.campaign, door.id)
    assert "unexplored" in crypt.drag((2, 5), who=crypt.party[3:])
    assert (crypt.cells[3], crypt.knows((10, 6))) == ((2, 4), [False])
    by_hand = (4, 2), (10, 2), (10, 6), (4, 6), (2, 5)
    assert crypt.drag(*by_hand, who=crypt.party[3:]) == ""
    assert (crypt.cells[3], crypt.knows((10, 6))) == ((2, 5), [True])


def test_the_gm_is_told_once_of_a_wall_and_of_those_left_behind(crypt):
    crypt.darken()
    crypt.drag((3, 6), lifted=True, who=crypt.party[2:])
    assert crypt.objections == ["2 tokens went through a wall."]
    assert crypt.drag((10, 5)).startswith("2 tokens found no way to follow.")
    assert crypt.cells == [(10, 5), (10, 4), (3, 6), (2, 6)]


def test_those_behind_one_who_is_stuck_stop_behind_it(crypt):
    crypt.cast("web", crypt.place("Mage", 12, 12), box(10, 4, 10, 5))
    crypt.drag((12, 10), faces=[1])
    stuck = [each for each in crypt.party if crypt.conditions(each)]
    assert [crypt.token(each).at for each in stuck] == [at(10, 4)]
    assert set(crypt.cells) == {(10, 4), (10, 3), (10, 2), (9, 2)}


def test_in_a_fight_each_pays_for_its_own_way(crypt):
    leader, follower, *_ = crypt.party
    crypt.fight(follower, leader)
    crypt.drag((10, 6), who=[leader, follower])
    assert crypt.cells[:2] == [(10, 6), (10, 5)]
    assert crypt.order.used_by(follower).moved == 8 + 3


def test_the_players_see_them_walk_one_after_another_and_back_on_undo(crypt):
    views = PlayersViewBuilder(GmViewBuilder(crypt.campaign))
    seen = []
    crypt.campaign.listeners.append(
        lambda notice: seen.append(
            views.glides(crypt.scene.id, notice.changes, set(), notice.undone)
        )
    )
    crypt.drag((12, 10))
    crypt.campaign.undo()
    for glides in seen:
        assert len(glides) == 4
        for step in range(max(each.steps for each in glides) + 1):
            places = [each.at(step) for each in glides]
            between = [(x, y) for x, y in places if x > 500 and y < 900]
            assert all(y < 300 or 1000 < x < 1100 for x, y in between)
            assert all(math.dist(a, b) >= 70 for a, b in combinations(between, 2))
    assert len(seen) == 2
