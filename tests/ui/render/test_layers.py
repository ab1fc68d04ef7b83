"""The map's layers are cached, and come out as if they had been drawn together."""

from contextlib import closing
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QTransform

from tests.helpers import at, reveal, wall_up
from tests.ui.hands import alike
from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.drawing_art import sketch_path
from ui.render.layers import Layer, MapContent
from ui.render.map_layers import GM_LAYERS, PLAYERS_LAYERS, FogLayer, ZonesLayer
from ui.render.map_pictures import MapArt
from ui.render.sketch_tiles import SketchTiles, are_many
from vtt.drawables.values import Sketch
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


def drawn_together(backdrop, camera=CAMERA):
    pixmap = QPixmap(SIZE)
    pixmap.fill("magenta")  # none of which may be left
    pixmap.setDevicePixelRatio(backdrop.ratio)
    backdrop.paint(pixmap, pixmap.rect(), camera)
    return array_of(pixmap)


@pytest.mark.parametrize("ratio", [1, 1.5])
@pytest.mark.parametrize("stack", [GM_LAYERS, PLAYERS_LAYERS], ids=["gm", "players"])
def test_a_change_of_fog_redraws_no_other_layer(campaign, scene, art, monkeypatch, stack, ratio):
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
    wall_up(campaign, scene, (2, 2), (2, 5), kind="door")
    assert ("GmWallsLayer" if stack is GM_LAYERS else "PlayersWallsLayer") in redrawn()


def scribble(rng, length):
    points = rng.uniform(100, 1000, 2) + rng.normal(0, 14, (length, 2)).cumsum(axis=0)
    return tuple(map(tuple, points.tolist()))


@pytest.mark.parametrize("stack", [GM_LAYERS, PLAYERS_LAYERS], ids=["gm", "players"])
def test_after_any_edits_and_camera_moves_it_is_as_if_drawn_from_nothing(
    campaign, scene, art, stack, monkeypatch
):
    monkeypatch.setattr("ui.render.sketch_tiles._MOST_STROKED", 100)
    rng = np.random.default_rng(5)
    cache = BackdropCache(backdrop := Backdrop(art, stack))
    camera = CAMERA
    tiled = set()
    for _ in range(40):
        match rng.integers(8):
            case 0:
                reveal(campaign, scene, *np.sort(rng.uniform(0, 1400, (2, 2)), axis=0).tolist())
            case 1 | 2:
                color = f"#{rng.integers(1 << 24):06x}"
                line = Drawing(0, scene.id, "pen", scribble(rng, 33), color, 8, rng.random() < 0.8)
                add_drawing(campaign, line)
            case 3:
                cell = rng.integers(1, 8, 2).tolist()
                wall_up(campaign, scene, cell, (cell[0] + 1, cell[1] + 2), kind="door")
            case 4:
                campaign.undo()
                if rng.random() < 0.4:
                    campaign.redo()
            case 5:
                camera = camera * QTransform.fromTranslate(*rng.integers(-40, 40, 2).tolist())
            case 6:
                camera = QTransform.fromScale(*[rng.uniform(0.3, 1.1)] * 2)
        content = replace(content_of(campaign, scene), darkest=0.5)
        cache.show(content)
        tiled.add(are_many(content.lines.sketches))
        cached = array_of(cache.fresh(SIZE, camera))
        kept, art.sketches = art.sketches, SketchTiles()
        assert alike(cached, drawn_together(backdrop, camera))
        art.sketches = kept
    assert tiled == {False, True}


@pytest.mark.parametrize("stack", [GM_LAYERS, PLAYERS_LAYERS], ids=["gm", "players"])
def test_a_map_that_is_gone_back_to_shows_what_has_changed_meanwhile(campaign, scene, art, stack):
    rng = np.random.default_rng(6)
    scenes = [scene, add_blank_scene(campaign), add_blank_scene(campaign)]
    cache = BackdropCache(backdrop := Backdrop(art, stack))
    for _ in range(50):
        edited = scenes[rng.integers(3)]
        match rng.integers(5):
            case 0 | 1:
                reveal(campaign, edited, *np.sort(rng.uniform(0, 1400, (2, 2)), axis=0).tolist())
                if rng.random() < 0.3:
                    campaign.undo()
            case 2:
                cell = rng.integers(1, 8, 2).tolist()
                wall_up(campaign, edited, cell, (cell[0] + 1, cell[1] + 2), kind="door")
        shown = rng.choice(3, p=[0.45, 0.45, 0.1])
        content = content_of(campaign, scenes[shown])
        ground = replace(content.ground, width=1000 + 200 * shown)
        cache.show(replace(content, ground=ground) if rng.random() < 0.9 else MapContent())
        camera = CAMERA * QTransform.fromTranslate(rng.choice([0, 0, 0, 30]), 0)
        if rng.random() < 0.8:
            cached = array_of(cache.fresh(SIZE, camera)).astype(int)
            # A wall's smoothed edge rounds by where it is clipped.
            assert np.abs(cached - drawn_together(backdrop, camera)).max() <= 6


def test_going_back_to_the_last_map_draws_nothing_unless_it_was_discarded(
    campaign, scene, art, monkeypatch
):
    first = content_of(campaign, scene)
    second = replace(first, ground=replace(first.ground, width=900))
    cache = BackdropCache(Backdrop(art, GM_LAYERS))
    painted = []
    monkeypatch.setattr(FogLayer, "paint", lambda *_: painted.append(1))

    def is_drawn(content):
        painted.clear()
        cache.show(content)
        cache.fresh(SIZE, CAMERA)
        return bool(painted)

    assert [is_drawn(each) for each in (first, second, first, second)] == [True, True, False, False]
    cache.discard()
    assert is_drawn(first)


def test_leaving_out_what_opaque_fog_hides_changes_no_pixel(campaign, scene, art, monkeypatch):
    rng = np.random.default_rng(8)
    reveal(campaign, scene, (900, 300), (1011, 817))
    backdrop = Backdrop(art, PLAYERS_LAYERS, content_of(campaign, scene))
    scales = 2 ** rng.uniform(-4, 2, 12)
    cameras = [QTransform(each, 0, 0, each, 400 - 1011 * each, 300 - 817 * each) for each in scales]
    spared = [drawn_together(backdrop, camera) for camera in cameras]
    monkeypatch.setattr(FogLayer, "opening", Layer.opening)
    for camera, picture in zip(cameras, spared, strict=True):
        assert alike(picture, drawn_together(backdrop, camera))


@pytest.mark.parametrize("scale", [0.37, 0.5, 1.3])
def test_many_drawings_look_as_they_would_if_each_were_stroked(themed, scale):
    rng = np.random.default_rng(2)
    sketches = tuple(Sketch("pen", scribble(rng, 150), "#ffffff", 9, "") for _ in range(9))
    assert are_many(sketches)
    camera = QTransform(scale, 0, 0, scale, -31, -17)
    tiled, stroked = QPixmap(SIZE), QPixmap(SIZE)
    tiled.fill("black")
    stroked.fill("black")
    with QPainter(tiled) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setClipRect(tiled.rect())
        seen = camera.inverted()[0].mapRect(tiled.rect().toRectF())
        SketchTiles().paint(painter, sketches, seen, camera)
    with QPainter(stroked) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(camera)
        pen = QPen(QColor("white"), 9, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        for sketch in sketches:
            painter.strokePath(sketch_path(sketch), pen)
    one, other = (array_of(each)[..., 0].astype(int) for each in (tiled, stroked))
    assert np.abs(one - other).max() < 150  # only in how an edge is smoothed
    assert one.sum() == pytest.approx(other.sum(), rel=0.03)


def test_a_great_many_drawings_are_drafted_and_then_finished_but_never_in_an_export(
    themed, qtbot, monkeypatch
):
    monkeypatch.setattr("ui.render.sketch_tiles._MOST_AT_ONCE", 1000)
    rng = np.random.default_rng(2)
    sketches = tuple(Sketch("pen", scribble(rng, 150), "#ffffff", 9, "") for _ in range(10))

    def drawn(tiles, sketches):
        picture = QPixmap(SIZE)
        picture.fill("black")
        with QPainter(picture) as painter:
            painter.setClipRect(picture.rect())
            tiles.paint(painter, sketches, picture.rect().toRectF(), QTransform())
        return array_of(picture)[..., 0].astype(int)

    tiles, exported = SketchTiles(), SketchTiles()
    draft = drawn(exported, sketches)
    with exported.at_once():
        finished = drawn(exported, sketches)
    assert not np.array_equal(draft, finished)
    assert np.mean(np.abs(draft - finished) > 200) < 0.01
    with qtbot.waitSignal(tiles.ready):
        drawn(tiles, sketches[:-1])
        drawn(tiles, sketches)  # one more, before the drafts are finished
    assert np.array_equal(drawn(tiles, sketches), finished)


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
