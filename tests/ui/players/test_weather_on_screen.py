"""Weather and flicker on the players' picture, with their clock stepped."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QTransform

from tests.art import BLUE, lay
from tests.helpers import at, dice, put, wall_up
from tests.ui.hands import alike
from tests.ui.moving_maps import Reel
from tests.ui.players.test_players_secrets import secret_changes
from ui.players.camera_move import CameraMove
from ui.players.screen import PlayersScreen
from ui.render.map_pictures import MapArt
from ui.render.weather.clock import WeatherClock
from ui.render.weather.sheet import pixels_of
from vtt.drawables.moods import MoodView
from vtt.drawables.players import PlayersView
from vtt.drawables.presentation import PresentationSettings
from vtt.drawables.serialising import encode_view
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.operations import fights, lights, moods, moves, scenes, tokens
from vtt.operations.exploring import explore
from vtt.records.characters import Eyes, Lamp, Thing
from vtt.records.moods import WEATHER_KINDS
from vtt.sight.fog import Polygon
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

TORCH = Lamp(2, 4, "#ffa64d")
EVERYTHING = dict.fromkeys(WEATHER_KINDS, 1.0)
FRAME = 1 / 30


def rgb(screen):
    image = screen.image()
    return pixels_of(image).copy().view(np.uint8).reshape(image.height(), -1, 4)[..., :3]


class Table:
    """Mara is in the yard (0,0)-(4,6), and remembers the room (4,0)-(7,6). The rest is unseen."""

    def __init__(self, campaign, size):
        self.campaign = campaign
        self.scene = scene = scenes.add_scene(campaign, Draft("Yard", 1000, 600, Grid(100)))
        for x in (4, 7):
            wall_up(campaign, scene, (x, 0), (x, 6))
        lights.set_sight(campaign, scene.id, True)
        self.mara = put(campaign, scene, "Mara", at(5, 1))
        explore(campaign, scene.id)
        moves.move_tokens(campaign, {self.mara.id: at(1, 1)}, lifted=True)
        self.views = PlayersViewBuilder(GmViewBuilder(campaign))
        self.owner = QObject()
        self.screen = PlayersScreen(MapArt(bytes, self.owner), self.owner)
        self.screen.resize(size, 0)
        self.spoiled = []
        self.screen.spoiled.connect(self.spoiled.append)

    def view(self, **mood):
        moods.change_mood(self.campaign, self.scene.id, **mood)
        return self.views.view(self.scene.id)

    def show(self, view, reduced_motion=False):
        settings = PresentationSettings(
            self.scene.id, "map", reduced_motion=reduced_motion, sides={"party": None}
        )
        self.screen.display(view, settings)
        return rgb(self.screen)

    def step(self, seconds=FRAME):
        self.screen.weather_clock.step(seconds)
        return rgb(self.screen)

    def part(self, left, top, right, bottom):
        (x1, y1), (x2, y2) = (
            self.screen.to_screen.map(100.0 * x, 100.0 * y)
            for x, y in ((left, top), (right, bottom))
        )
        return np.s_[round(y1) : round(y2), round(x1) : round(x2)]


@pytest.fixture
def table(themed, campaign):
    return Table(campaign, QSize(500, 300))


@pytest.mark.parametrize("kind", WEATHER_KINDS)
def test_each_kind_moves_in_the_open_and_nowhere_else(table, kind):
    moods.mark_indoors(table.campaign, table.scene.id, Polygon.box((0, 400), (400, 600)), True)
    plain = table.show(table.view())
    first = table.show(table.view(**{kind: 1.0}, wind=1.0))
    frames = np.array([table.step(0.07) for _ in range(24)])
    assert (frames != first).any(axis=(0, 3))[table.part(0, 0, 4, 4)].mean() > 0.03
    touched = (frames != plain).any(axis=(0, 3))
    touched[table.part(0, 0, 4.06, 4.03)] = False
    assert not touched.any()
    assert (table.show(table.view(**{kind: 0.0})) == plain).all()


@pytest.mark.parametrize("kind", ["rain", "mist", "lightning"])
def test_it_falls_on_roofs_and_crowns_under_the_sky_and_on_none_indoors(table, qtbot, kind):
    campaign, scene = table.campaign, table.scene
    table.screen = PlayersScreen(MapArt(campaign.files.read_apart, table.owner), table.owner)
    table.screen.resize(QSize(500, 300), 0)
    moods.mark_indoors(campaign, scene.id, Polygon.box((0, 300), (400, 600)), True)
    moods.mark_indoors(campaign, scene.id, Polygon.box((200, 0), (400, 200)), True)
    roof, crown, tent, beam = (2, 0, 4, 2), (0, 2, 2, 3), (2, 4, 4, 6), (0, 4, 1, 6)
    for cells, tier in ((roof, "roof"), (crown, "over"), (tent, "roof"), (beam, "over")):
        lay(campaign, scene, cells, BLUE, tier)
    table.show(replace(table.view(), pieces=()))
    qtbot.waitUntil(lambda: bool(np.median(rgb(table.screen)[table.part(*roof)][..., 0]) > 240))
    plain = rgb(table.screen)
    first = table.show(replace(table.view(**{kind: 1.0}, wind=1.0), pieces=()))
    frames = np.array([table.step(0.07) for _ in range(24)])
    moved = (frames != first).any(axis=(0, 3))
    assert moved[table.part(2.3, 0.3, 3.7, 1.7)].mean() > 0.02
    assert moved[table.part(0.2, 2.1, 1.8, 2.8)].mean() > 0.02
    touched = (np.abs(frames.astype(int) - plain) > 2).any(axis=(0, 3))
    touched[table.part(0, 0, 4.06, 3.03)] = False
    assert not touched.any()
    assert alike(table.show(replace(table.view(**{kind: 0.0}), pieces=())), plain)


def test_mist_in_a_gale_has_no_stripes_however_few_the_frames(table):
    table.show(replace(table.view(mist=0.6, wind=1.0), pieces=()))
    frames = np.array([table.step(0.25)[table.part(2.1, 2.1, 2.9, 2.9)] for _ in range(24)], float)
    assert np.abs(np.diff(frames, 2, axis=1)).mean(axis=(1, 2, 3)).max() < 8


def test_a_picture_that_was_changed_in_parts_is_as_one_drawn_afresh(table):
    wall_up(table.campaign, table.scene, (2, 2), (2, 4))
    lights.set_senses(table.campaign, [table.mara.character_id], Eyes(), TORCH)
    for cell in ((1, 1), (3, 4), (5, 2), (0, 3)):
        moves.move_tokens(table.campaign, {table.mara.id: at(*cell)}, lifted=True)
        table.show(replace(table.view(rain=1.0, snow=1.0, tint="night"), pieces=()))
        in_parts = table.step()
        table.screen.redraw()
        assert alike(in_parts, rgb(table.screen)), cell


def test_a_torch_flickers_on_what_is_seen_and_reduced_motion_leaves_only_the_tint(table):
    lights.add_light(table.campaign, table.scene.id, at(3, 4), TORCH)
    untinted = table.show(table.view())
    view = table.view(tint="night")
    first = table.show(view)
    moved = (np.array([table.step(0.1) for _ in range(10)]) != first).any(axis=(0, 3))
    assert moved[table.part(2, 3, 3.8, 5)].all()
    assert not moved[table.part(4.06, 0, 10, 6)].any()

    tinted = table.show(replace(view, mood=MoodView(tint=view.mood.tint)))
    assert (table.show(table.view(**EVERYTHING), reduced_motion=True) == tinted).all()
    assert not alike(tinted, untinted)
    table.spoiled.clear()
    table.step(2)
    assert table.spoiled == []


def test_weather_keeps_off_the_fog_while_the_camera_moves(table):
    view = replace(table.view(**EVERYTHING), pieces=())
    table.show(view)
    start = table.screen.to_screen
    table.screen._look_through(start * QTransform(1.2, 0, 0, 1.2, 30, -20), view.ground, True)
    move = table.screen.findChild(CameraMove)
    for share in (0.3, 0.6, 1):
        move.setCurrentTime(round(share * move.duration()))
        first, second = table.step(0.6), table.step(0.6)
        assert (first != second)[table.part(1, 1, 3, 4)].any()
        assert (first == second)[table.part(4.1, 1, 7, 4)].all()
    assert table.screen.to_screen != start


def test_the_clock_runs_only_while_weather_is_being_drawn(table, qtbot, monkeypatch):
    monkeypatch.setattr(WeatherClock, "is_held", False)
    clock = table.screen.weather_clock

    def ticks(view, drawn=True):
        if drawn:
            table.show(view)
        before = clock.now
        qtbot.wait(120)
        return clock.now != before

    assert not ticks(table.view())
    table.show(table.view(rain=1.0))
    qtbot.waitUntil(lambda: clock.now > 0)
    assert not ticks(None, drawn=False)  # as in a window that is minimised
    assert not ticks(PlayersView())
    moods.mark_all_indoors(table.campaign, table.scene.id, True)
    assert not ticks(table.view())
    assert table.view().mood.weather is None  # though Mara sees past the map's edge


@pytest.mark.parametrize("meddling", [0, 0.03])
def test_lightning_never_flashes_more_than_three_times_a_second(themed, campaign, meddling):
    """A flash is a rise in the brightness on the screen. The GM's changes may not add any."""
    table, rng = Table(campaign, QSize(100, 60)), Random(meddling)
    views = [table.view(lightning=1.0)]
    views += [replace(views[0], mood=replace(views[0].mood, weather=None))]
    views += [table.view(lightning=each) for each in (0.95, 0.9)]
    views += [replace(views[0], ground=replace(views[0].ground, width=1001))]  # another scene
    clear = table.show(views[1])
    yard = table.part(0, 3, 3.5, 6)
    daylight = clear[yard].mean()
    table.show(views[0])
    brightness, to_meddle = [], 0
    for _ in range(30 * 120):
        is_lit = brightness[-1:] > [daylight + 1]
        to_meddle = 8 if is_lit and rng.random() < 10 * meddling else to_meddle - 1
        if to_meddle > 0:  # off and on again in the middle of a strike, as fast as can be
            table.show(views[to_meddle % 2 == 0])
        elif rng.random() < meddling:
            table.show(rng.choice(views), reduced_motion=rng.random() < 0.1)
        brightness.append(max(daylight + 1, table.step()[yard].mean()))
    rises = np.diff(brightness) > 1
    begins = np.flatnonzero(rises & ~np.roll(rises, 1))
    assert len(begins) >= 12
    assert (begins[3:] - begins[:-3] > 30).all()


def test_whatever_secret_changes_weather_flicker_and_video_go_on_the_same(house):
    """A second screen, which is never told of the changes, is stepped along with theirs."""
    gm, campaign, scene, rng = house, house.campaign, house.window.focus.scene, Random(0)
    reel = Reel(gm)
    reel.put_on(scene.id)
    rat = put(campaign, scene, "Rat", at(3, 1), "monster")
    tokens.add_token(campaign, scene.id, at(1, 1), "Chest", Thing("treasure-chest"), None)
    fights.join_fight(campaign, scene.id, {gm.id("Mara"): 40, rat.character_id: 9}, dice())
    lights.set_senses(campaign, [gm.id("Mara")], Eyes(), TORCH)
    moods.change_mood(campaign, scene.id, **EVERYTHING, tint="night")
    moods.mark_indoors(campaign, scene.id, Polygon.box((100, 100), (200, 500)), True)
    players = gm.open_players()
    players.resize(480, 270)
    reel.give(np.random.default_rng(0).integers(0, 255, (400, 600, 3)))
    theirs, other = players.picture, PlayersScreen(gm.canvas.backdrop.art, players)
    other.resize(theirs.size, 0)
    other.display(theirs.view, theirs.settings)
    theirs.redraw()
    sent = encode_view(theirs.view)
    assert theirs.view.mood.flames
    assert alike(rgb(theirs), rgb(other))

    def mark_a_room():
        room = campaign.sight(scene.id).rooms.at(at(*rng.choice([(6, 3), (15, 9), (0, 3)])))
        moods.mark_indoors(campaign, scene.id, room, rng.random() < 0.6)

    def hide_a_torchbearer():
        with campaign.step("Lurk"):
            token = put(campaign, scene, "Thief", at(3, 3), "monster")
            lights.set_senses(campaign, [token.character_id], Eyes(), TORCH)
            tokens.set_hidden(campaign, [token.id], True)

    def light_the_cellar():
        lights.add_light(campaign, scene.id, (rng.uniform(401, 420), rng.uniform(110, 490)), TORCH)

    changes = secret_changes(gm, rng) + [mark_a_room, hide_a_torchbearer, light_the_cellar] * 3
    for change in rng.sample(changes, len(changes)):
        before = rgb(theirs)
        change()
        for screen in (theirs, other):
            screen.weather_clock.step(0.11)
        assert encode_view(theirs.view) == sent, change
        assert alike(rgb(theirs), rgb(other)), change
        assert not alike(rgb(theirs), before)
