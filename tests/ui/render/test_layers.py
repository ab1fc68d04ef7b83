"""The map's layers are cached apart, and come out as if they had been drawn together."""

from contextlib import closing
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QPixmap, QTransform

from tests.helpers import at, reveal, wall_up
from tests.ui.hands import alike
from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.layers import GM_LAYERS, PLAYERS_LAYERS, MapContent, ZonesLayer
from ui.render.map_pictures import MapArt
from vtt.geometry.areas import AreaTemplate
from vtt.operations.drawings import add_drawing
from vtt.operations.scenes import add_blank_scene
from vtt.records.scenes import Drawing
from vtt.records.zones import Zone
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder
from vtt.views.walls import gm_lines

SIZE = QSize(640, 400)
CAMERA = QTransform(0.4, 0, 0, 0.4, 20, 20)


@pytest.fixture
def art(themed, campaign):
    with closing(MapArt(campaign.files.read_apart, None)) as art:
        yield art


@pytest.fixture
def scene(campaign):
    scene = add_blank_scene(campaign)
    reveal(campaign, scene, (0, 0), (700, 700))
    wall_up(campaign, scene, (1, 1), (9, 1), (9, 8))
    for kind in ("line", "box", "ellipse"):
        add_drawing(
            campaign, Drawing(0, scene.id, kind, (at(2, 2), at(12, 8)), "#ff0000", 25, True)
        )
    return scene


def content_of(campaign, scene):
    builder = GmViewBuilder(campaign)
    return MapContent(
        builder.ground(scene), builder.cover(scene), gm_lines(campaign, scene.id, True)
    )


def array_of(pixmap):
    image = pixmap.toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)


def drawn_together(backdrop):
    pixmap = QPixmap(SIZE)
    pixmap.setDevicePixelRatio(backdrop.ratio)
    backdrop.paint(pixmap, pixmap.rect(), CAMERA)
    return array_of(pixmap)


@pytest.mark.parametrize("ratio", [1, 1.5])
@pytest.mark.parametrize("stack", [GM_LAYERS, PLAYERS_LAYERS], ids=["gm", "players"])
def test_a_change_redraws_only_its_own_layer(campaign, scene, art, monkeypatch, stack, ratio):
    painted = set()
    for layer in stack.layers:

        def spy(*arguments, layer=layer, paint=layer.paint):
            painted.add(type(layer).__name__)
            paint(*arguments)

        monkeypatch.setattr(layer, "paint", spy)
    backdrop = Backdrop(art, stack, replace(content_of(campaign, scene), darkest=0.5), ratio)
    cache = BackdropCache(backdrop)
    cache.fresh(SIZE, CAMERA)

    def redrawn():
        painted.clear()
        cache.show(content_of(campaign, scene))
        cached = array_of(cache.fresh(SIZE, CAMERA))
        names = set(painted)
        assert alike(cached, drawn_together(backdrop))
        return names

    redrawn()  # the fog's darkness changes everywhere, which fills the caches
    assert redrawn() == set()
    reveal(campaign, scene, (500, 0), (1100, 600))
    assert redrawn() == {"FogLayer"}
    add_drawing(campaign, Drawing(0, scene.id, "line", (at(1, 3), at(8, 1)), "#00ff00", 9, True))
    assert redrawn() == {"DrawingsLayer"}
    wall_up(campaign, scene, (2, 2), (2, 5), kind="door")
    assert redrawn() == {"GmWallsLayer" if stack is GM_LAYERS else "PlayersWallsLayer"}


def test_drawings_that_are_cut_at_the_fog_look_as_the_whole_ones_would(campaign, scene, art):
    view = PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)
    uncut = replace(view.lines, sketches=gm_lines(campaign, scene.id, True).sketches)
    assert view.lines != uncut
    cut, whole = (
        drawn_together(Backdrop(art, PLAYERS_LAYERS, MapContent(view.ground, view.cover, lines)))
        for lines in (view.lines, uncut)
    )
    # Qt follows a curve less closely than the cut ellipse does, so its smoothed edge differs.
    assert np.abs(cut.astype(int) - whole).max() < 96


def test_zones_come_out_the_same_whole_in_parts_and_from_their_layer_s_image(campaign, scene, art):
    reveal(campaign, scene, (0, 0), (3000, 2000))
    with campaign.step("Lay") as edit:
        for kind, color in ("circle", "#40c080"), ("box", "#b070f0"):
            shape = AreaTemplate(kind, (433, 377), (710, 590))
            edit.add(Zone(edit.new_id(), scene.id, "Mud", color, shape=shape, slows=True))
    view = PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)
    bare = MapContent(view.ground, None, replace(view.lines, sketches=(), zones=()))
    content = replace(bare, lines=replace(bare.lines, zones=view.lines.zones))
    stack = replace(PLAYERS_LAYERS, layers=(PLAYERS_LAYERS.layers[0], ZonesLayer()))
    whole = drawn_together(Backdrop(art, stack, content))
    assert (whole != drawn_together(Backdrop(art, stack, bare))).any()

    in_parts = QPixmap(SIZE)
    for left, top in product(range(0, 640, 91), range(0, 400, 67)):
        Backdrop(art, stack, content).paint(in_parts, QRect(left, top, 91, 67), CAMERA)
    assert (array_of(in_parts) == whole).all()

    cache = BackdropCache(Backdrop(art, stack, bare))
    cache.fresh(SIZE, CAMERA)
    cache.show(content)
    assert (array_of(cache.fresh(SIZE, CAMERA)) == whole).all()
