"""A player's own moves and pings, with no window."""

from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from rules.errors import Refusal
from tests.helpers import at, contents, dice, picture, wall_up
from tests.vtt.places.pits import Pits
from tests.vtt.zones.webs import box
from vtt.operations import lights, sheets, tokens, turns, walls
from vtt.operations.fog import paint_all_fog
from vtt.records.scenes import Scene
from vtt.session.players_presenter import Presenter
from vtt.session.players_requests import WAIT, Declined, PlayersRequests
from vtt.sight.fog import UNSET
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


class Table(Pits):
    """The fighter is at (5, 5), in the left room, and the players are watching."""

    def __init__(self, path):
        super().__init__(path, "d20")
        self.hero = self.place("Fighter", 5, 5)
        builder = PlayersViewBuilder(GmViewBuilder(self.campaign))
        self.presenter = Presenter(self.campaign, builder)
        self.requests = PlayersRequests(self.campaign, self.presenter, builder, "table")
        self.campaign.listeners.append(self.presenter.follow)
        self.presenter.set_screen("table", "open")
        self.presenter.show_scene(self.scene.id)

    def by_sight(self):
        with self.campaign.step("Sight"):
            lights.set_sight(self.campaign, self.scene.id, True)
            paint_all_fog(self.campaign, self.scene.id, UNSET)

    def lead(self, *cells, who=None):
        move = self.requests.pick_up(self.token(who or self.hero).id)
        for cell in cells:
            move.lead_to(at(*cell))
        return move

    def drop(self, move):
        return self.requests.drop(move, dice())

    def declined(self, who=None):
        with pytest.raises(Declined) as declined:
            self.lead(who=who)
        return str(declined.value)

    def hide(self, who):
        tokens.set_hidden(self.campaign, [self.token(who).id], True)


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path / "table.campaign")
    with table.campaign:
        yield table


def test_a_hero_is_stopped_by_walls_and_goes_round_by_an_open_door(table):
    wall_up(table.campaign, table.scene, (8, 10), (8, 11))  # in place of the fence
    assert table.lead((11, 5)).end == at(7, 5)
    walls.swing_door(table.campaign, table.door.id)
    before = contents(table.campaign)
    move = table.lead((9, 1))
    assert (move.end, contents(table.campaign)) == (at(9, 1), before)
    mark = table.requests.mark(move)
    assert mark.via and mark.label
    assert (table.drop(move), table.cell(table.hero)) == ([], (9, 1))
    assert table.token(table.hero).way == mark.via
    table.campaign.undo()
    assert contents(table.campaign) == before


def test_a_move_in_hand_follows_what_the_gm_does(table):
    walls.swing_door(table.campaign, table.door.id)
    move = table.lead((11, 5))
    assert move.end == at(11, 5)
    walls.swing_door(table.campaign, table.door.id)
    table.drop(move)
    assert table.cell(table.hero) == (7, 5)
    token_id = table.token(table.hero).id
    for change in (
        lambda: table.move(table.hero, 2, 2),
        lambda: table.hide(table.hero),
        lambda: tokens.set_locked(table.campaign, [token_id], True),
        lambda: tokens.delete_tokens(table.campaign, [token_id]),
    ):
        move = table.lead((4, 4))
        change()
        after = contents(table.campaign)
        with pytest.raises(Declined, match=WAIT):
            table.drop(move)
        assert contents(table.campaign) == after
        table.campaign.undo()


def test_nothing_is_granted_unless_the_scene_is_live(table):
    presenter = table.presenter
    assert table.declined(table.place("Brigand", 2, 2)) == WAIT
    for switch, pings in (
        (lambda on: presenter.set_screen("table", "closed" if on else "open"), False),
        (presenter.set_blackout, False),
        (presenter.set_interval, False),
        (presenter.set_frozen, True),
    ):
        switch(True)
        assert (table.declined(), bool(table.requests.ping(at(1, 1)))) == (WAIT, pings)
        switch(False)
        assert table.lead((4, 4)).end == at(4, 4)


def test_in_a_fight_a_hero_goes_in_turn_and_no_farther_than_is_left(table):
    brigand = table.place("Brigand", 1, 1)
    table.move(table.hero, 0, 11)
    table.fight(brigand, table.hero)
    assert table.declined() == "It is not Fighter’s turn"
    turns.next_turn(table.campaign, table.scene.id, dice())
    left = table.cells_left(table.hero)
    table.drop(table.lead((2, 11)))
    move = table.lead((2, 0))
    assert move.end == at(2, 11 - (left - 2))
    assert " of " in table.requests.mark(move).label
    assert table.drop(move) == []
    assert table.declined() == "Fighter can go no farther this turn"


def test_the_fallen_stay_and_nobody_ends_on_one_who_is_seen(table):
    table.place("Brigand", 2, 5)
    assert table.lead((2, 5)).end == at(3, 5)
    table.type(table.hero, hp="=0")
    assert table.declined() == "Fighter cannot move"


def test_only_the_drop_meets_a_fence_or_a_trap(table):
    table.move(table.hero, 5, 10)
    move = table.lead((11, 10))
    assert move.end == at(11, 10)
    assert "not shown" in table.drop(move)[0]
    assert table.cell(table.hero) == (7, 10)
    table.lay(box(4, 10, 4, 10))
    table.drop(table.lead((1, 10)))
    assert (table.cell(table.hero), len(table.halts)) == ((4, 10), 1)
    move = table.lead((1, 10))
    assert move.end == at(1, 10)
    with pytest.raises(Refusal) as refusal:
        table.drop(move)
    assert not isinstance(refusal.value, Declined)  # it names the trap
    assert table.cell(table.hero) == (4, 10)


def test_the_turn_of_someone_unseen_shows_only_at_the_drop(table):
    lurker = table.place("Brigand", 6, 5)
    table.hide(lurker)
    table.fight(table.hero, lurker)
    table.drop(table.lead((4, 5)))
    before = table.requests.mark(table.lead((0, 0)))
    turns.next_turn(table.campaign, table.scene.id, dice())
    move = table.lead((0, 0))
    assert table.requests.mark(move) == before
    with pytest.raises(Refusal, match="unseen") as refusal:
        table.drop(move)
    assert not isinstance(refusal.value, Declined)


@pytest.mark.parametrize("has_picture", [False, True])
def test_no_secret_changes_a_drag_and_no_drop_crosses_a_wall(table, has_picture):
    campaign, scene = table.campaign, table.scene
    if has_picture:
        with campaign.step("Picture") as edit:
            key = campaign.files.add(picture(30, 20))
            edit.put(replace(campaign.get(Scene, scene.id), picture=key))
    wall_up(campaign, scene, (3, 2), (3, 8))
    walls.swing_door(campaign, table.door.id)
    table.by_sight()
    chance = Random(5)
    drags = [[(chance.randrange(16), chance.randrange(12)) for _ in range(3)] for _ in range(16)]

    def shown():
        return [table.requests.mark(table.lead(*cells[:n])) for cells in drags for n in (1, 3)]

    plain = shown()
    assert len({each.end for each in plain if each}) > 10 and any(
        each and each.via for each in plain
    )
    with campaign.step("Secrets"):
        wall_up(campaign, scene, (8, 2), (8, 3), kind="secret_door")
        wall_up(campaign, scene, (3, 5), (3, 6), kind="secret_door")
        wall_up(campaign, scene, (2, 4), (2, 7), (1, 7))  # behind the wall
        wall_up(campaign, scene, (10, 0), (10, 2), (12, 2))  # in the next room
        wall_up(campaign, scene, (4, 7), (7, 7), kind="fence")
        if has_picture:
            wall_up(campaign, scene, (3, 3), (3, 4), kind="curtain")
        table.hide(table.place("Brigand", 6, 4))
        table.place("Brigand", 2, 5)
        table.lay(box(4, 3, 7, 3))
        table.draw(box(4, 1, 7, 9), slows=True, hidden=True)
        held = next(key for key, each in campaign.game.system.conditions.items() if not each.acts)
    assert shown() == plain
    sheets.add_condition(campaign, [table.hero], held, secret=True)
    assert shown() == plain
    campaign.undo()

    solid = campaign.board(scene.id).walls
    solid = solid.ends[solid.stop_moves].reshape(-1, 2, 2).tolist()
    for cells in drags[:6]:
        start = table.token(table.hero)
        table.drop(table.lead(*cells))
        end = table.token(table.hero)
        if end != start:
            legs = pairwise([start.at, *end.way, end.at])
            assert not any(cross(*leg, *wall) for leg in legs for wall in solid)
            campaign.undo()


def cross(a, b, c, d):
    def side(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
