"""What lies just behind a wall changes no pixel of the players' picture."""

import math
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QRect

from tests.helpers import encode, put
from ui.render.map_pictures import MapArt
from ui.render.png import MapPainter
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftWall
from vtt.media.pictures import Picture
from vtt.operations import drawings, scenes
from vtt.operations.fog import paint_fog
from vtt.records.scenes import Drawing
from vtt.sight import fog
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

SIDE = 6  # cells
BEHIND = 0.05  # cells
ZOOMS = (17, 31, 48, 64, 90, 160)  # screen pixels to a cell


class MapOverlays:
    """A square room, three cells wide and turned by an angle, in the middle of a scene."""

    def __init__(self, campaign, art, cell, degrees):
        self.campaign = campaign
        self.art = art
        self.cell = cell
        self.turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))

    def place(self, x, y):
        point = (complex(x, y) * self.turn + complex(SIDE, SIDE) / 2) * self.cell
        return point.real, point.imag

    def walls(self, *corners, kind="wall"):
        return [DraftWall(self.place(*a), self.place(*b), kind) for a, b in pairwise(corners)]

    def room(self, with_secret_door=False):
        walls = self.walls((1.5, 1.5), (-1.5, 1.5), (-1.5, -1.5), (1.5, -1.5))
        if not with_secret_door:
            return walls + self.walls((1.5, -1.5), (1.5, 1.5))
        walls += self.walls((1.5, -1.5), (1.5, -0.5))
        walls += self.walls((1.5, -0.5), (1.5, 0.5), kind="secret_door")
        return walls + self.walls((1.5, 0.5), (1.5, 1.5))

    def picture(self, outside):
        """Grey, with another colour on every pixel that is wholly more than BEHIND outside."""
        size = SIDE * self.cell
        middles = (np.arange(size) + 0.5) / self.cell - SIDE / 2
        points = (middles + 1j * middles[:, None]) / self.turn
        half_a_pixel = (abs(self.turn.real) + abs(self.turn.imag)) / 2 / self.cell
        beyond = np.maximum(abs(points.real), abs(points.imag)) >= 1.5 + BEHIND + half_a_pixel
        pixels = np.full((size, size, 3), 150, np.uint8)
        pixels[beyond] = outside
        return Picture(encode(pixels), size, size)

    def scene(self, walls, picture=None, by_click=False):
        size = SIDE * self.cell
        draft = Draft("Room", size, size, Grid(self.cell), picture, walls, sight=not by_click)
        scene = scenes.add_scene(self.campaign, draft)
        if by_click:
            room = self.campaign.sight(scene.id).rooms.at(self.place(0, 0))
            paint_fog(self.campaign, scene.id, room, fog.REVEALED)
        else:
            put(self.campaign, scene, "Mara", self.place(0, 0))
        return scene

    def shots(self, scene):
        view = PlayersViewBuilder(GmViewBuilder(self.campaign)).view(scene.id)
        view = replace(view, pieces=())
        for zoom in ZOOMS:
            easel = MapPainter(view, self.art, zoom / self.cell, 13)
            image = easel.part(QRect(0, 0, SIDE * zoom, SIDE * zoom))
            yield np.array(image.constBits()).reshape(SIDE * zoom, -1, 4)[..., :3]

    def differences(self, one, other):
        """Return how many pixels differ at each zoom."""
        pairs = zip(self.shots(one), self.shots(other), strict=True)
        return [int((a != b).any(axis=2).sum()) for a, b in pairs]


@pytest.fixture
def art(qapp, campaign):
    with closing(MapArt(campaign.files.read_apart, None)) as art:
        yield art


@pytest.mark.parametrize("by_click", [False, True])
@pytest.mark.parametrize(("cell", "degrees"), [(70, 0), (100, 0), (100, 45), (128, 20), (50, 45)])
def test_a_coloured_floor_just_behind_a_wall_does_not_show(campaign, art, cell, degrees, by_click):
    stage = MapOverlays(campaign, art, cell, degrees)
    plain = stage.scene(stage.room(), stage.picture((150, 150, 150)), by_click)
    secret = stage.scene(stage.room(with_secret_door=True), stage.picture((255, 0, 0)), by_click)
    assert stage.differences(plain, secret) == [0] * len(ZOOMS)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_drawn_passage_just_behind_a_wall_does_not_show(campaign, art, degrees):
    stage = MapOverlays(campaign, art, 100, degrees)
    passage = stage.walls((1.6, -1.5), (1.6, -0.5), (2.5, -0.5)) + stage.walls(
        (1.5, 0.5), (2.5, 0.5)
    )
    plain = stage.scene(stage.room())
    secret = stage.scene(stage.room(with_secret_door=True) + passage)
    carpet = stage.place(1.65 + BEHIND, -1), stage.place(1.65 + BEHIND, 1)
    drawings.add_drawing(campaign, Drawing(0, secret.id, "line", carpet, "#ff0000", 30, True))
    assert stage.differences(plain, secret) == [0] * len(ZOOMS)


def test_a_room_shows_at_full_brightness_nearly_up_to_its_walls(campaign, art):
    stage = MapOverlays(campaign, art, 128, 0)
    scene = stage.scene(stage.room(), stage.picture((150, 150, 150)))
    for zoom, shot in zip(ZOOMS, stage.shots(scene), strict=True):
        (lit,) = np.nonzero(shot[int(2.5 * zoom), :, 0] == 150)
        lost_each_side = (3 * zoom - (lit[-1] + 1 - lit[0])) / 2
        assert lost_each_side <= max(5, 0.08 * zoom)
