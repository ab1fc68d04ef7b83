"""The players' view is safe as data, and not only once it is drawn."""

from dataclasses import fields, is_dataclass, replace
from typing import get_args, get_type_hints

import msgspec
import numpy as np
import pytest

from tests.art import lay
from tests.helpers import at, dice, put, reveal, wall_up
from vtt.drawables.players import (
    Exhibit,
    FateView,
    Invitation,
    PlayersView,
    SharedNumber,
    SharedView,
    StageView,
)
from vtt.drawables.serialising import decode_view, encode_view
from vtt.drawables.values import AreaFill, Mark, PropView, VideoView
from vtt.geometry.areas import AreaTemplate
from vtt.operations import actions, drawings, fights, lights, moods, sheets, tokens
from vtt.operations.fog import paint_fog
from vtt.operations.zones import keep_shape
from vtt.records.characters import Aura, Lamp
from vtt.records.log import ActionCall
from vtt.records.scenes import Drawing
from vtt.secrecy.marks import players_marks
from vtt.sight.fog import HIDDEN, Polygon
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

# Whatever is added here, the players can read.
PLAYERS_FIELDS = {
    "PlayersView": "ground cover pieces lines cutouts props theme stage mood turns acting party"
    " shared roll ask exhibit interval invitation marks",
    "Invitation": "address as_typed",
    "MapBase": "width height grid picture curtain video",
    "VideoView": "key turns",
    "MoodView": "weather tint flames",
    "WeatherView": "open_air rain snow mist embers lightning wind daylight",
    "TintView": "color opacity lifted",
    "Flame": "at reach sway",
    "Grid": "cell x y kind drawn span unit color diagonal",
    "FogMask": "patches step",
    "FogPatch": "level glow",
    "TokenView": "id at size look acting hero trim fighting",
    "CharacterView": "name side portrait health badges out icon note color down figure emblem",
    "Badge": "label icon rounds",
    "TokenDecor": "facing height aura",
    "AuraView": "cells color",
    "Lines": "rows sketches zones",
    "ZoneView": "color ground rim blocks_sight slows",
    "CutoutView": "picture pose tier gaps level",
    "Pose": "x y width height angle flipped",
    "PropView": "at size look facing",
    "Sketch": "kind points color width text",
    "TurnOrderView": "round phase rows",
    "TurnRow": "look acting next phases card heroes",
    "SharedView": "name numbers",
    "SharedNumber": "label text style filled most",
    "Hero": "look hit_points resources acting",
    "PublicRoll": "time title lines outcomes throws verdict tone fates sums_up",
    "FateView": "name verdict escapes damage state",
    "ThrowView": "heading dice sum",
    "DieView": "sides face kept exploded counted",
    "Exhibit": "picture caption words pictures page",
    "StageView": "title cast speaker",
    "PlayersMark": "kind start end label width age via cells cell fill",
    "AreaFill": "outline cells",
}


def view_of(campaign, scene):
    return PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)


def draw(campaign, scene, kind, *points, public=True):
    drawing = Drawing(0, scene.id, kind, points, "#ff0000", 20, public, "Treasure")
    drawings.add_drawing(campaign, drawing)


def fields_reached(kind):
    found = {}
    inner = get_args(kind)
    if is_dataclass(kind) or isinstance(kind, msgspec.StructMeta):
        hints = get_type_hints(kind)
        found[kind.__name__] = " ".join(hints)
        inner = hints.values()
    for each in inner:
        found |= fields_reached(each)
    return found


def classes_in(value):
    if is_dataclass(value):
        yield type(value).__name__
        value = tuple(getattr(value, field.name) for field in fields(value))
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple):
        for each in value:
            yield from classes_in(each)


@pytest.fixture
def full_view(campaign, scene):
    """A view with some of everything."""
    wall_up(campaign, scene, (0.5, 0.5), (6, 0.5), (6, 6))
    lights.set_sight(campaign, scene.id, True)
    lights.set_ambient(campaign, scene.id, "dark")
    lights.add_light(campaign, scene.id, at(2, 2), Lamp(4, 9, "#ff8000"))
    mara = put(campaign, scene, "Mara", at(1, 1))
    ghoul = put(campaign, scene, "Ghoul", at(2, 1), "monster")
    tokens.set_aura(campaign, [mara.id], Aura(2, "#00ff00"))
    tokens.set_locked(campaign, [mara.id], True)
    fights.join_fight(campaign, scene.id, {mara.character_id: 9, ghoul.character_id: 5}, dice())
    attack = ActionCall("attack", mara.character_id, ghoul.character_id)
    actions.resolve_action(campaign, scene.id, attack, dice(12, 9))
    sheets.add_condition(campaign, [mara.character_id], "Stunned", 2)
    draw(campaign, scene, "text", at(2, 2))
    draw(campaign, scene, "line", at(2, 2), at(3, 3), public=False)
    keep_shape(campaign, scene.id, AreaTemplate("circle", at(2, 2), at(3, 2)))
    lay(campaign, scene, (1, 3, 3, 4))
    moods.change_mood(campaign, scene.id, rain=1, tint="clock")
    view = view_of(campaign, scene)
    (ruler,) = players_marks([Mark("ruler", at(1, 1), at(2, 2), True)], view.cover)
    marks = (replace(ruler, fill=AreaFill((at(1, 1), at(2, 1), at(2, 2)), (at(1, 1),))),)
    shared = SharedView("Crew", (SharedNumber("Heat", "2"),))
    return replace(
        view,
        ground=replace(view.ground, video=VideoView("key")),
        roll=replace(view.roll, fates=(FateView("Ghoul", "Fails"),)),
        props=(PropView(at(3, 3), 1, view.pieces[0].look, 90),),
        stage=StageView("Inn", (), None),
        shared=shared,
        ask="Mara: d20",
        exhibit=Exhibit(b"picture"),
        invitation=Invitation("http://127.0.0.1:7420/", "127.0.0.1:7420"),
        marks=marks,
    )


def test_these_are_all_the_fields_that_the_players_get():
    assert fields_reached(PlayersView) == PLAYERS_FIELDS


def test_no_type_of_the_gm_s_is_in_their_view(full_view):
    assert {"Grid", "Pose", *classes_in(full_view)} == PLAYERS_FIELDS.keys()


def test_a_view_comes_back_from_bytes_with_its_fog(full_view):
    back = decode_view(encode_view(full_view))
    assert replace(back, cover=None, mood=None) == replace(full_view, cover=None, mood=None)
    assert back.mood.flames == full_view.mood.flames
    assert back.mood.weather.open_air.changes_from(full_view.mood.weather.open_air) == []
    assert any(patch.glow is not None for patch in back.cover.patches.values())
    assert back.cover.changes_from(full_view.cover) == []
    assert back.cover.open_box == full_view.cover.open_box
    assert decode_view(encode_view(PlayersView())) == PlayersView()


def test_the_colour_of_a_light_under_fog_is_left_out(campaign, scene, full_view):
    paint_fog(campaign, scene.id, Polygon.box((300, 0), (600, 600)), HIDDEN)
    lit = [
        each for each in view_of(campaign, scene).cover.patches.values() if each.glow is not None
    ]
    assert lit
    assert not any(patch.glow[patch.level == 0].any() for patch in lit)


@pytest.mark.parametrize("kind", ["pen", "line", "box", "ellipse"])
def test_a_drawing_is_cut_off_at_the_fog_and_grows_as_that_lifts(campaign, scene, kind):
    builder = PlayersViewBuilder(GmViewBuilder(campaign))
    draw(campaign, scene, kind, at(2, 2), at(20, 8))
    assert builder.view(scene.id).lines.sketches == ()
    reveal(campaign, scene, (0, 0), (1000, 1000))
    points = np.vstack([each.points for each in builder.view(scene.id).lines.sketches])
    assert 1000 < points[:, 0].max() < 1040
    reveal(campaign, scene, (0, 0), (3000, 1000))
    (whole,) = builder.view(scene.id).lines.sketches
    assert (whole.kind, whole.points) == (kind, (at(2, 2), at(20, 8)))


def test_writing_under_the_fog_is_not_in_the_bytes(campaign, scene):
    reveal(campaign, scene, (0, 0), (1000, 1000))
    draw(campaign, scene, "text", at(11, 2))
    assert b"Treasure" not in encode_view(view_of(campaign, scene))
    reveal(campaign, scene, (0, 0), (1200, 1000))
    assert b"Treasure" in encode_view(view_of(campaign, scene))


@pytest.mark.parametrize("slope", [0, 0.37, -2])
def test_a_secret_door_leaves_no_joint_in_its_wall(campaign, scene, slope):
    def on_wall(x):
        return 3 + x, 9 + slope * x

    reveal(campaign, scene, (0, 0), (1000, 1500))
    wall_up(campaign, scene, on_wall(0), on_wall(4))
    before = encode_view(view_of(campaign, scene))
    wall_up(campaign, scene, on_wall(2.1), on_wall(1.3), kind="secret_door")
    assert encode_view(view_of(campaign, scene)) == before
