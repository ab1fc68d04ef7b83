from itertools import pairwise

import numpy as np
import pytest

from rules.errors import Refusal
from tests.helpers import at, contents, dice, levels, put, reveal, wall_up
from tests.vtt.mazes import dungeon
from vtt.campaign.audience import Audience
from vtt.drawables.values import STYLES
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftWall
from vtt.operations import characters, fights, lights, moves, scenes, sheets, tokens, walls
from vtt.operations.audience import set_audience
from vtt.operations.fog import forget_explored, paint_all_fog, paint_fog
from vtt.records.characters import Eyes, Lamp, Token
from vtt.records.scenes import FogTile, Scene, Wall
from vtt.session.opening import open_campaign
from vtt.sight import fog
from vtt.sight.scene_sight import SLIVER
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

TORCH = Lamp(2, 4, "#ff8000")


class House:
    """Two closed rooms, (1,1)-(6,6) and (6,1)-(11,6), with a door at (6,3)-(6,4)."""

    def __init__(self, campaign, scene):
        self.campaign, self.scene, self.id = campaign, scene, scene.id
        wall_up(campaign, scene, (1, 1), (11, 1), (11, 6), (1, 6), (1, 1))
        wall_up(campaign, scene, (6, 1), (6, 6))
        self.door = wall_up(campaign, scene, (6, 3), (6, 4), kind="door").id
        lights.set_sight(campaign, scene.id, True)
        set_audience(campaign, Audience("watching", scene.id))
        self.mara = put(campaign, scene, "Mara", at(2, 3))
        self.ghoul = put(campaign, scene, "Ghoul", at(9, 3), "monster")

    @property
    def view(self):
        return PlayersViewBuilder(GmViewBuilder(self.campaign)).view(self.id)

    @property
    def names(self):
        return [piece.look.name for piece in self.view.pieces]

    @property
    def levels(self):
        return levels(self.view)

    def level(self, *cells):
        shown, step = self.levels, self.scene.fog_step
        return [int(shown[int(y // step), int(x // step)]) for x, y in (at(*c) for c in cells)]

    def move(self, to, *trail):
        steps = [((x - 2) * 100, (y - 3) * 100) for x, y in trail]
        return moves.move_tokens(self.campaign, {self.mara.id: to}, steps)

    def senses(self, token, eyes=None, lamp=None):
        lights.set_senses(self.campaign, [token.character_id], eyes or Eyes(), lamp)


@pytest.fixture
def house(campaign, scene):
    return House(campaign, scene)


def test_the_players_see_the_room_and_only_a_sliver_of_its_walls(house):
    rows, columns = np.nonzero(house.levels)
    box = (
        np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
        * house.scene.fog_step
    )
    assert box / 100 == pytest.approx([1 - SLIVER, 1 - SLIVER, 6 + SLIVER, 6 + SLIVER], abs=0.03)
    assert house.names == ["Mara"]


def test_what_a_door_showed_stays_dim_and_without_its_creatures_and_undo_forgets_it(house):
    before = contents(house.campaign)
    walls.swing_door(house.campaign, house.door)
    assert (house.names, house.level((9, 3), (7, 1))) == (["Mara", "Ghoul"], [255, 0])
    walls.swing_door(house.campaign, house.door)
    assert (house.names, house.level((9, 3), (7, 1))) == (["Mara"], [78, 0])
    house.campaign.undo()
    house.campaign.undo()
    assert (contents(house.campaign), house.level((9, 3))) == (before, [0])


@pytest.mark.parametrize(
    ("kind", "seen", "passed"),
    [
        ("wall", 0, 0),
        ("secret_door", 0, 0),
        ("window", 1, 0),
        ("fence", 1, 0),
        ("curtain", 0, 1),
        ("cut", 1, 1),
    ],
)
def test_each_kind_stops_what_it_should(house, kind, seen, passed):
    walls.retype_walls(house.campaign, [house.door], kind)
    assert ("Ghoul" in house.names, not house.move(at(7, 3))) == (seen, passed)


def test_a_locked_door_stays_shut_and_the_players_cannot_tell_it_or_a_secret_one(house):
    def drawn():
        return {tuple(row[:4]): STYLES[int(row[4])] for row in house.view.lines.rows.tolist()}

    plain = drawn()
    walls.lock_door(house.campaign, house.door, True)
    with pytest.raises(Refusal, match="locked"):
        walls.swing_door(house.campaign, house.door)
    assert drawn() == plain
    walls.retype_walls(house.campaign, [house.door], "secret_door")
    assert set(drawn().values()) == {"wall"}
    assert (1100, 100, 1100, 600) not in plain


def test_a_door_that_opens_out_of_sight_tells_nothing(house):
    house.move(at(20, 10))
    before = house.view.lines
    walls.swing_door(house.campaign, house.door)
    assert house.view.lines == before


def test_one_who_stops_on_a_wall_sees_only_the_room_that_they_came_from(house):
    for start, hidden in (((5, 2), (8, 2)), ((7, 2), (3, 2))):
        house.move((start[0] * 100.0, 200.0))
        forget_explored(house.campaign, house.id)
        for stop in ((600.0, 200.0), (600.0, 150.0)):
            house.move(stop)
            assert house.level(start, hidden) == [255, 0]


def test_a_torch_just_outside_a_sealed_dark_room_changes_nothing(house):
    lights.set_ambient(house.campaign, house.id, "dark")
    forget_explored(house.campaign, house.id)
    for eyes in (Eyes(), Eyes(dark=9)):
        house.senses(house.mara, eyes)
        before = house.view.cover
        for x in (610, 600.001):
            lights.add_light(house.campaign, house.id, (x, 250), TORCH)
        assert house.view.cover.changes_from(before) == []


def test_light_dark_vision_and_range_decide_what_is_seen(house):
    campaign = house.campaign
    lights.set_ambient(campaign, house.id, "dark")
    walls.swing_door(campaign, house.door)
    assert (house.names, house.level((9, 3))) == (["Mara"], [0])
    house.senses(house.mara, Eyes(dark=6))
    assert (house.names, house.level((7, 3))) == (["Mara"], [135])
    house.senses(house.ghoul, lamp=TORCH)
    assert (house.names, house.level((9, 3))) == (["Mara", "Ghoul"], [255])
    tokens.set_hidden(campaign, [house.ghoul.id], True)
    assert house.level((9, 3)) == [78]
    tokens.set_hidden(campaign, [house.ghoul.id], False)
    house.senses(house.mara, Eyes(reach=6.5, dark=20))
    assert house.names == ["Mara"]
    lights.set_ambient(campaign, house.id, "dusk")
    assert house.level((2, 1)) == [150]


def test_a_cone_lights_only_what_its_bearer_faces(house):
    lights.set_ambient(house.campaign, house.id, "dark")
    forget_explored(house.campaign, house.id)
    house.senses(house.mara, lamp=Lamp(5, 9, cone=60))
    assert [bool(each) for each in house.level((5, 3), (2, 1), (2, 5))] == [True, False, False]
    house.move(at(2, 2))
    assert house.level((2, 1), (5, 3), (2, 5)) == [255, 78, 0]


def test_the_party_s_sight_is_combined_unless_the_gm_picks_one(house):
    other = put(house.campaign, house.scene, "Tam", at(8, 2))
    assert house.level((2, 2), (9, 2)) == [255, 255]
    lights.set_watcher(house.campaign, house.id, other.id)
    assert (house.names, house.level((2, 2), (9, 2))) == (["Ghoul", "Tam"], [78, 255])
    tokens.delete_tokens(house.campaign, [other.id])
    assert house.names == ["Mara"]


def test_the_dead_and_the_hidden_do_not_look(house):
    tokens.set_hidden(house.campaign, [house.mara.id], True)
    assert (house.names, house.level((2, 2))) == ([], [78])
    house.campaign.undo()
    sheets.add_condition(house.campaign, [house.mara.character_id], "Dead")
    assert house.level((2, 2)) == [78]


def test_fog_by_hand_shows_or_hides_ground_whatever_the_sight_until_it_is_rubbed_out(house):
    reveal(house.campaign, house.scene, (800, 200), (1100, 500))
    paint_fog(house.campaign, house.id, fog.Polygon.box((400, 0), (600, 700)), fog.HIDDEN)
    assert (house.names, house.level((9, 3), (4, 3), (3, 3))) == (["Mara"], [255, 0, 255])
    paint_all_fog(house.campaign, house.id, fog.UNSET)
    assert (house.names, house.level((9, 3), (4, 3))) == (["Mara"], [0, 255])


def test_a_click_reveals_a_room_and_a_cut_divides_one(house):
    lights.set_sight(house.campaign, house.id, False)
    wall_up(house.campaign, house.scene, (8, 1), (8, 6), kind="cut")
    rooms = house.campaign.sight(house.id).rooms
    paint_fog(house.campaign, house.id, rooms.at(at(9, 2)), fog.REVEALED)
    assert house.level((8, 1), (10, 5), (7, 3), (11, 3), (2, 3)) == [255, 255, 0, 0, 0]
    assert np.nonzero(house.levels)[1].min() * house.scene.fog_step >= 800 - 100 * SLIVER
    assert (rooms.at((800, 300)), rooms.at((-5, 0))) == (None, None)


def test_the_way_walked_is_explored_but_not_a_way_through_walls(house):
    wall_up(house.campaign, house.scene, (8, 6), (9, 6), kind="door")
    for door in house.campaign.find(Wall, kind="door"):
        walls.swing_door(house.campaign, door.id)
    assert house.move(at(2, 9), (5, 3), (6, 3), (8, 3), (8, 5), (8, 7), (5, 9)) == []
    assert house.level((10, 1), (6, 5)) == [78, 78]
    house.campaign.undo()
    assert house.move(at(20, 1), (8, 1), (12, 1)) == ["Mara went through a wall."]
    assert house.level((10, 1), (6, 5)) == [0, 0]


def test_a_step_is_stopped_by_a_wall_or_a_joint_but_may_brush_past_an_end(house):
    def step(start, *way):
        house.move(at(*start))
        return moves.step_tokens(house.campaign, [house.mara.id], *way)

    for start, way in (((5, 3), (1, 0)), ((5, 2), (1, 1)), ((1, 1), (-1, -1))):
        with pytest.raises(Refusal, match="in the way"):
            step(start, *way)
    walls.swing_door(house.campaign, house.door)
    assert step((5, 2), 1, 1) == []


def test_undo_brings_back_an_enemy_its_turn_a_hero_and_the_fog(house):
    campaign, ghoul = house.campaign, house.ghoul.character_id
    sheets.type_value(campaign, ghoul, "hp", "3")
    sheets.add_condition(campaign, [ghoul], "poisoned")
    fights.join_fight(campaign, house.id, {house.mara.character_id: 9, ghoul: 5}, dice())
    before, shown = contents(campaign), house.levels
    house.move(at(8, 2))
    tokens.delete_tokens(campaign, [house.ghoul.id])
    campaign.undo()
    campaign.undo()
    assert contents(campaign) == before
    assert (house.levels == shown).all()


def test_an_explored_room_is_unchanged_by_500_moves_elsewhere_and_reopening(campaign_path):
    with open_campaign(campaign_path) as campaign:
        house = House(campaign, scenes.add_scene(campaign, Draft("Wide", 8192, 4001, Grid(100))))
        house.senses(house.mara, Eyes(reach=3))
        house.move(at(60, 30))
        before, rng = house.levels[:400, :400], np.random.default_rng(1)
        for _ in range(50):
            with campaign.step("Ten moves, to spare the disk"):
                for x, y in rng.integers((59, 29), (62, 32), (10, 2)).tolist():
                    house.move(at(x, y))
    with open_campaign(campaign_path) as house.campaign:
        assert before.any() and (house.levels[:400, :400] == before).all()


@pytest.mark.parametrize("seed", range(3))
def test_what_is_kept_between_changes_agrees_with_a_fresh_look(campaign, seed):
    rng = np.random.default_rng(seed)
    kinds = rng.choice(["wall", "wall", "door"], 150)
    lines = [
        DraftWall(tuple(w[:2]), tuple(w[2:]), str(k))
        for w, k in zip((dungeon(150, rng, 4)[0] * 64).tolist(), kinds, strict=False)
    ]
    scene = scenes.add_scene(campaign, Draft("Maze", 1300, 1300, Grid(64), walls=lines))
    lights.set_ambient(campaign, scene.id, "dark")
    party = [
        put(campaign, scene, f"Hero {n}", tuple(rng.uniform(0, 1200, 2).tolist())) for n in range(3)
    ]
    lights.set_senses(campaign, [party[0].character_id], Eyes(dark=2), TORCH)
    for _ in range(25):
        place = tuple(rng.uniform(0, 1200, 2).tolist())
        door = rng.choice(campaign.find(Wall, kind="door")).id
        rng.choice(
            [
                lambda place=place: moves.move_tokens(campaign, {party[rng.integers(3)].id: place}),
                lambda place=place: lights.add_light(campaign, scene.id, place, TORCH),
                lambda place=place: walls.add_walls(
                    campaign, scene.id, [(place, (600, 600))], "wall"
                ),
                lambda door=door: walls.swing_door(campaign, door),
                lambda door=door: walls.delete_walls(campaign, [door]),
            ]
        )()
        if rng.random() < 0.2:
            campaign.undo()
        kept = PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)
        with open_campaign(campaign.path) as fresh:
            afresh = PlayersViewBuilder(GmViewBuilder(fresh)).view(scene.id)
            assert (fresh.find(Token), fresh.find(FogTile)) == (
                campaign.find(Token),
                campaign.find(FogTile),
            )
        assert (kept.cover.changes_from(afresh.cover), kept.pieces) == ([], afresh.pieces)


def test_a_hidden_room_s_walls_leave_no_stubs_on_the_wall_that_is_seen(house):
    def drawn():
        rows = house.view.lines.rows
        return [rows[:, ::2][:, :2].max(), rows[:, 1::2].max()]

    wall_up(house.campaign, house.scene, (2, 6), (2, 9), (4, 9), (4, 6))
    assert drawn() == pytest.approx([600, 600], abs=1)
    assert not (house.view.lines.rows[:, 0] == 200).any()


def test_a_door_drawn_across_a_curve_opens_it(campaign, scene):
    turns = np.linspace(0, 2 * np.pi, 41)
    ring = np.column_stack([8 + 4 * np.cos(turns), 8 + 4 * np.sin(turns)]).round(6).tolist()
    wall_up(campaign, scene, *ring)
    door = wall_up(campaign, scene, ring[2], ring[5], kind="door")
    lights.set_sight(campaign, scene.id, True)
    put(campaign, scene, "Mara", (800, 800))
    beyond = np.array([(800 + 600 * np.cos(turns[3]), 800 + 600 * np.sin(turns[3]))])
    for seen in (False, True):
        assert (
            PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id).cover.shows(beyond)[0]
            == seen
        )
        walls.swing_door(campaign, door.id)


def test_hiding_a_room_spares_the_wall_that_a_room_in_sight_shares(house):
    reveal(house.campaign, house.scene, (600, 100), (1100, 600))
    rooms, before = house.campaign.sight(house.id).rooms, house.levels
    hidden = rooms.apart(rooms.at(at(9, 2)), house.view.cover.shows)
    paint_fog(house.campaign, house.id, hidden, fog.HIDDEN)
    assert (house.levels[50:190, :201] == before[50:190, :201]).all()
    assert not house.levels[:, 210:].any()


def test_a_glimpse_through_an_enemy_s_eyes_explores_nothing(house):
    for watcher in (house.ghoul.id, None):
        lights.set_watcher(house.campaign, house.id, watcher)
    assert house.level((9, 2)) == [0]


def test_a_preview_explores_nothing(house):
    before = contents(house.campaign)
    cover, seen = GmViewBuilder(house.campaign).preview(house.ghoul)
    assert (cover.shows(np.array([at(7, 2), at(2, 2)])).tolist(), seen) == (
        [1, 0],
        {house.ghoul.id},
    )
    assert (contents(house.campaign), house.level((7, 2))) == (before, [0])


def test_a_hairline_crack_lets_no_beam_through_and_small_gaps_are_found_and_closed(campaign, scene):
    wall_up(campaign, scene, (5, 0), (5, 3.499))
    wall_up(campaign, scene, (5, 3.501), (5, 9), (5.2, 9.1), (5.3, 9.2))
    wall_up(campaign, scene, (1, 7), (4.8, 7))
    wall_up(campaign, scene, (1, 8), (5, 8))
    wall_up(campaign, scene, (1, 6), (5.1, 6))
    lights.set_sight(campaign, scene.id, True)
    put(campaign, scene, "Mara", at(2, 3))
    assert not levels(PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id))[
        :150, 180:400
    ].any()
    gaps = campaign.sight(scene.id).gaps
    assert sorted(round(a[1]) for a, _ in gaps) == [700]
    walls.close_gaps(campaign, scene.id)
    assert campaign.sight(scene.id).gaps == []


def test_a_door_drawn_along_a_wall_takes_its_place_and_a_wall_splits(campaign, scene):
    wall_up(campaign, scene, (9, 2), (1, 2))
    wall_up(campaign, scene, (3, 2), (4, 2), kind="door")
    walls.split_wall(campaign, campaign.find(Wall)[1].id, (650, 207))
    found = sorted((min(w.x1, w.x2), max(w.x1, w.x2), w.kind) for w in campaign.find(Wall))
    kinds = ("wall", "door", "wall", "wall")
    assert found == [
        (*p, k) for p, k in zip(pairwise((100, 300, 400, 650, 900)), kinds, strict=True)
    ]


def test_bad_ranges_are_refused_and_a_monster_s_copies_have_its_eyes(campaign, scene):
    bat = characters.add_character(campaign, "monster", "Bat")
    for eyes, lamp in ((Eyes(-1), None), (Eyes(), Lamp(0, 0)), (Eyes(), Lamp(1, 2, cone=400))):
        with pytest.raises(Refusal):
            lights.set_senses(campaign, [bat.id], eyes, lamp)
    lights.set_senses(campaign, [bat.id], Eyes(dark=12), Lamp(3, 1))
    copy = tokens.place_character(campaign, scene.id, bat.id, at(1, 1)).character_id
    copy = campaign.get(type(bat), copy)
    assert (copy.eyes.dark, copy.lamp.dim, campaign.get(Scene, scene.id).sight) == (12, 3, False)


def test_a_room_revealed_by_hand_shows_no_creature_or_lamp_that_is_out_of_sight(house):
    lights.set_ambient(house.campaign, house.id, "dark")
    reveal(house.campaign, house.scene, (600, 100), (1100, 600))
    before = house.view.cover
    house.senses(house.ghoul, lamp=TORCH)
    assert (house.names, house.view.cover.changes_from(before)) == (["Mara"], [])
    house.senses(house.ghoul)
    walls.swing_door(house.campaign, house.door)
    assert house.names == ["Mara", "Ghoul"]


@pytest.mark.parametrize(("size", "seen"), [(1, False), (3, True)])
def test_a_big_creature_is_seen_past_a_thin_pillar(house, size, seen):
    giant = put(house.campaign, house.scene, "Giant", at(4, 3), "monster")
    wall_up(house.campaign, house.scene, (2.8, 3.45), (2.8, 3.55))
    tokens.set_size(house.campaign, [giant.character_id], size)
    assert ("Giant" in house.names) == seen
    exported = PlayersViewBuilder(GmViewBuilder(house.campaign)).line_of_sight(
        house.scene, at(2, 3)
    )
    assert (giant.id in [piece.id for piece in exported.pieces]) == seen
    assert (giant.id in GmViewBuilder(house.campaign).preview(house.mara)[1]) == seen


def test_a_big_creature_that_pokes_through_a_wall_is_not_seen_by_that(house):
    tokens.set_size(house.campaign, [house.ghoul.character_id], 3)
    moves.move_tokens(house.campaign, {house.ghoul.id: at(6, 2)})
    assert house.names == ["Mara"]


@pytest.mark.parametrize(
    ("state", "same_scene", "remembered"),
    [("watching", True, 78), ("watching", False, 0), ("blind", True, 0), ("absent", False, 78)],
)
def test_a_hero_s_move_is_remembered_only_where_the_players_follow(
    house, state, same_scene, remembered
):
    set_audience(house.campaign, Audience(state, house.id if same_scene else None))
    house.move(at(8, 2))
    house.move(at(2, 3))
    assert house.level((9, 2)) == [remembered]


@pytest.mark.parametrize("state", ["watching", "blind", "absent"])
def test_editing_never_explores(house, state):
    set_audience(house.campaign, Audience(state, house.id))
    before = house.levels
    walls.delete_walls(house.campaign, [house.door])
    assert house.level((9, 3)) == [255]
    wall_up(house.campaign, house.scene, (6, 3), (6, 4), kind="secret_door")
    assert (house.levels == before).all()


def test_what_is_in_sight_when_a_blackout_lifts_is_remembered_and_is_no_step(house):
    set_audience(house.campaign, Audience("blind", house.id))
    walls.swing_door(house.campaign, house.door)
    set_audience(house.campaign, Audience("watching", house.id))
    assert house.campaign.history.next(undone=False).label == "Open a door"
    walls.swing_door(house.campaign, house.door)
    assert house.level((9, 3)) == [78]
    house.campaign.undo()
    house.campaign.undo()
    assert house.level((9, 3)) == [0]
