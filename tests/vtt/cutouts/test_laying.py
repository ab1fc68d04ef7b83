"""Laying pictures, their sizes and order, and how they leave the program."""

import base64
import json
import math
from random import Random

import numpy as np
import pytest

from rules.errors import Refusal
from tests.art import BLUE, GREEN, RED, art, lay, over_cells, shape
from tests.helpers import at, encode, picture
from vtt.board import handling
from vtt.board.art_sizes import cells_of, named_token_size, without_size
from vtt.exporters.universal import export_universal
from vtt.geometry.grid import Grid
from vtt.geometry.pose import Pose
from vtt.importers.draft import Draft
from vtt.media import cutouts as media
from vtt.media.pictures import decoded, size_of, vips
from vtt.operations import cutouts
from vtt.operations.copy_records import copy_records
from vtt.operations.scene_turning import turn_scene
from vtt.operations.scenes import add_scene
from vtt.operations.stages import add_stage
from vtt.queries.cutouts import cutouts_at, cutouts_on
from vtt.records.cutouts import Cutout
from vtt.session.opening import create_campaign


@pytest.mark.parametrize(
    ("name", "pixels", "cells", "plain"),
    [
        ("table_2x1", (400, 200), (2, 1), "table"),
        ("Table_Wood_A1_1x2", (400, 200), (2, 1), "Table Wood A1"),
        ("Boat (3 × 8)", (300, 800), (3, 8), "Boat"),
        ("rug 1.5X3", (100, 200), (1.5, 3), "rug"),
        ("cart_2x2", (400, 200), (2, 1), "cart"),
        ("bed 140ppi", (140, 280), (1, 2), "bed"),
        ("table_400x160", (400, 160), (2, 0.8), "table"),
        ("icon_64x64", (64, 64), (0.5, 0.5), "icon"),
        ("0x0", (200, 200), (1, 1), ""),
        ("DireWolf_2x2", (200, 200), (2, 2), "Dire Wolf"),
        ("McGregor", (200, 200), (1, 1), "McGregor"),
        ("photo", (4000, 3000), (12, 9), "photo"),
    ],
)
def test_a_name_can_give_the_size(name, pixels, cells, plain):
    assert cells_of(name, *pixels) == pytest.approx(cells)
    assert without_size(name) == plain


def test_pictures_land_on_whole_cells_side_by_side_and_are_stored_once(campaign, scene):
    table = media.make_art("table_2x1", shape(size=(64, 32)))
    laid = cutouts.lay_art(campaign, scene.id, [table, table, table], (2530, 260))
    assert [each.pose.box for each in laid] == [
        (2400, 200, 2600, 300),
        (2600, 200, 2800, 300),
        (2800, 200, 3000, 300),
    ]
    assert [campaign.files.read(key) for key in campaign.files.keys()] == [table.data]  # noqa: SIM118
    with pytest.raises(Refusal, match="no floor"):
        cutouts.lay_art(campaign, add_stage(campaign).id, [table], (0, 0))


def test_a_picture_that_is_named_a_roof_is_laid_as_one(campaign, scene):
    named = [media.make_art(each, shape()) for each in ("RedRoof_2x2", "Fireproof chest")]
    laid = cutouts.lay_art(campaign, scene.id, named, (50, 50))
    assert [each.tier for each in laid] == ["roof", "under"]


@pytest.mark.parametrize(
    ("name", "size"), [("Ogre_2x2", 2), ("wolf 1x1.5", 1), ("rat", 1), ("elf 64x64", 1)]
)
def test_a_name_can_give_the_size_of_a_token(name, size):
    assert named_token_size(name) == size


def test_any_kind_of_picture_keeps_its_shape_or_is_refused(monkeypatch):
    notched = vips().Image.new_from_buffer(shape(notched=True), "")
    grey = notched.colourspace("b-w").pngsave_buffer()
    deep = notched.colourspace("rgb16").pngsave_buffer(bitdepth=16)
    others = [notched.write_to_buffer(each) for each in (".webp", ".gif", ".tif", ".png[palette]")]
    for data in (grey, deep, *others):
        pixels = media.pixels_of(media.make_art("", data).data, 16)
        opacity = np.frombuffer(pixels.rgba, np.uint8).reshape(16, 16, 4)[..., 3]
        assert (opacity[2, 2], opacity[2, 13]) == (255, 0)
    for data in (picture(ending=".jpg"), picture(1, 1), picture(900, 1)):
        assert media.make_art("", data).silhouette == art().silhouette
    for data, why in (
        (encode(np.zeros((9, 9, 4), np.uint8)), "transparent"),
        (shape()[:60], "damaged"),
        (b"<svg/>", "SVG"),
    ):
        with pytest.raises(Refusal, match=why):
            media.make_art("", data)
    monkeypatch.setattr(media, "LARGEST", 32)
    large = media.make_art("", shape(notched=True))
    assert (size_of(large.data), large.width) == ((32, 32), 64)


def test_a_picture_is_found_only_where_it_is_drawn_however_it_lies(campaign, scene):
    rug = lay(campaign, scene, (2, 2, 4, 4), notched=True)
    quarters = (2, 2), (3, 2), (3, 3), (2, 3)

    def clear():
        return [each for each in quarters if not cutouts_at(campaign, scene.id, at(*each))]

    assert clear() == [(3, 2)]
    cutouts.pose_cutouts(campaign, turned := handling.turned_by({rug.id: rug.pose}, 90))
    assert clear() == [(3, 3)]
    cutouts.pose_cutouts(campaign, handling.mirrored(turned))
    assert clear() == [(2, 3)]
    turn_scene(campaign, scene.id, 1)
    quarters = (16, 2), (17, 2), (17, 3), (16, 3)
    assert clear() == [(16, 2)]


def test_a_pulled_handle_follows_the_pointer_and_the_one_across_stays():
    rng = Random(1)
    for handle in [(1, 1), (-1, 1), (0, -1), (1, 0)] * 5:
        pose = Pose(500, 500, rng.uniform(80, 300), rng.uniform(80, 300), rng.uniform(0, 360))
        fixed, held = pose.in_scene(-handle[0], -handle[1]), pose.in_scene(*handle)
        offset = (held[0] - fixed[0]) / 2, (held[1] - fixed[1]) / 2
        after = handling.pulled({1: pose}, handle, offset, 100, free=True)[1]
        assert math.dist(after.in_scene(-handle[0], -handle[1]), fixed) < 1e-3
        assert math.dist(after.in_scene(*handle), np.add(held, offset)) < 1e-3
        grown = after.width / pose.width, after.height / pose.height
        assert grown == pytest.approx([1.5 if each else 1 for each in handle])


def test_raising_passes_one_that_overlaps_and_changes_no_other(campaign, scene):
    a, far, b, c = (lay(campaign, scene, (x, 1, x + 2, 2)).id for x in (1, 9, 2, 2))

    def order():
        return [each.id for each in cutouts_on(campaign, scene.id) if each.id != far]

    others = [campaign.get(Cutout, each) for each in (far, b, c)]
    cutouts.reorder_cutouts(campaign, [a], up=True)
    assert order() == [b, a, c]
    assert [campaign.get(Cutout, each) for each in (far, b, c)] == others
    cutouts.reorder_cutouts(campaign, [a, c], up=False, all_the_way=True)
    assert order() == [a, c, b]
    with pytest.raises(Refusal, match="No other picture there is over it"):
        cutouts.reorder_cutouts(campaign, [b], up=True)


def test_what_cannot_be_is_refused(campaign, scene):
    rug = lay(campaign, scene, (1, 1, 2, 2))
    for pose, why in (
        (over_cells(-3, 1, -1, 2), "off the map"),
        (Pose(50, 50, 2, 2), "at least"),
        (Pose(50, 50, 9000, 20), "at most"),
    ):
        with pytest.raises(Refusal, match=why):
            cutouts.pose_cutouts(campaign, {rug.id: pose})
    cutouts.lock_cutouts(campaign, [rug.id], True)
    with pytest.raises(Refusal, match="locked"):
        cutouts.pose_cutouts(campaign, {rug.id: over_cells(2, 2, 3, 3)})


def test_they_go_with_their_scene_to_another_campaign(campaign, scene, tmp_path):
    rug = lay(campaign, scene, (1, 1, 2, 2), tier="over")
    with create_campaign(tmp_path / "Other.campaign", "freeform") as other:
        (copy,) = copy_records(other, campaign, [scene])
        (there,) = other.find(Cutout, scene_id=copy.id)
        assert there.appearance == rug.appearance
        assert other.files.read(there.picture) == art().data
        with pytest.raises(Refusal, match="another campaign"):
            carried = cutouts.pick_up_cutouts(campaign, [rug.id])
            cutouts.put_down_cutouts(other, copy.id, carried, (0, 0))


def test_a_universal_file_has_them_painted_in_but_for_roofs_and_secrets(campaign, tmp_path):
    scene = add_scene(campaign, Draft("Yard", 600, 400, Grid(100)))
    rug = lay(campaign, scene, (1, 1, 3, 3), notched=True)
    cutouts.pose_cutouts(campaign, handling.turned_by({rug.id: rug.pose}, 90))
    lay(campaign, scene, (4, 1, 5, 2), GREEN, tier="roof")
    lay(campaign, scene, (4, 2, 5, 3), BLUE, hidden=True)
    remarks = export_universal(campaign, scene, tmp_path / "Yard.dd2vtt", secrets=True)
    assert remarks == [
        "1 picture went out as part of the map’s own.",
        "1 roof and 1 hidden picture stayed behind.",
    ]
    image = decoded(base64.b64decode(json.loads((tmp_path / "Yard.dd2vtt").read_text())["image"]))
    pixels, cell = image.numpy(), image.width / 6

    def color(x, y):
        return pytest.approx(pixels[int((y + 0.5) * cell), int((x + 0.5) * cell)].tolist(), abs=6)

    floor = pixels[9, 9].tolist()
    assert [color(1, 1), color(2, 1), color(1, 2)] == [list(RED)] * 3
    assert [color(2, 2), color(4, 1), color(4, 2)] == [floor] * 3
