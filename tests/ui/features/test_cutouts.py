"""Pictures on the map and tokens from above, by real gestures."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from tests.art import BLUE, GREEN, lay, shape
from tests.helpers import at, contents, put
from tests.ui.hands import ALT, RIGHT, SHIFT, alike, pixels
from ui.features.places.contents_view import ContentsView
from vtt.media.pictures import decoded
from vtt.operations import moves, scenes, tokens
from vtt.operations.fog import paint_fog
from vtt.queries.cutouts import cutouts_on
from vtt.records.characters import Character, Thing
from vtt.records.cutouts import Cutout
from vtt.sight.fog import HIDDEN, Polygon


def colour(widget, point):
    """Which of red, green and blue stands out at a point, if any does."""
    found = pixels(widget)[point.y(), point.x()].astype(int)
    strongest = int(found.argmax())
    return "rgb"[strongest] if found[strongest] > np.delete(found, strongest).max() + 25 else ""


def on_gm(gm, place):
    gm.settle()
    return colour(gm.canvas.viewport(), gm.canvas.on_screen(place))


def on_tv(gm, players, place):
    pixels(players)  # which asks for the pictures
    gm.settle()
    return colour(players, players.picture.to_screen.map(QPointF(*place)).toPoint())


def handle(gm, does, on_frame=(0, 0)):
    (found,) = [h for h in gm.canvas.tool.handles if (h.does, h.on_frame) == (does, on_frame)]
    return gm.canvas.viewport(), found.at.toPoint()


def test_a_dropped_picture_is_moved_turned_sized_and_ordered(gm, tmp_path):
    campaign, scene = gm.campaign, gm.window.focus.scene
    rug = lay(campaign, scene, (4, 5, 9, 9), BLUE)
    (path := tmp_path / "table_2x1.png").write_bytes(shape(notched=True, size=(128, 64)))
    gm.drop_files(path, spot=gm.point((510, 640)), becomes="Picture on the map")

    def table():
        return campaign.find(Cutout)[1]

    assert (table().name, table().pose.box) == ("table", (400, 600, 600, 700))
    assert (on_gm(gm, (450, 625)), on_gm(gm, (550, 625))) == ("r", "b")
    midway = []
    gm.undoable(lambda: gm.drag((4, 6), (6, 7), midway=lambda: midway.append(on_gm(gm, at(6, 7)))))
    assert (midway, table().pose.at) == (["r"], (700, 750))
    assert gm.window.toolbox.tools.cutouts.selection.ids == (table().id,)
    gm.undoable(lambda: gm.drag(handle(gm, "size", (1, 1)), gm.point((1003, 899))))
    assert table().pose.box == (600, 700, 1000, 900)
    gm.undoable(lambda: gm.drag(handle(gm, "size", (-1, 0)), gm.point((700, 810))))
    assert table().pose.box == (700, 700, 1000, 900)
    gm.undoable(lambda: gm.drag(handle(gm, "turn"), gm.point((1100, 810))))
    assert (table().pose.angle, table().pose.at) == (90, (850, 800))
    gm.undoable(lambda: gm.click(handle(gm, "lower")))
    assert cutouts_on(campaign, scene.id) == [table(), rug]
    assert on_gm(gm, (800, 750)) == "b"
    gm.undoable(lambda: gm.press("Ctrl+Up"))
    assert on_gm(gm, (800, 750)) == "r"

    before = contents(campaign)
    gm.drag((7, 7), (3, 3), midway=lambda: gm.press("Escape"))
    assert (contents(campaign), on_gm(gm, (800, 750))) == (before, "r")
    gm.drag(gm.point((800, 750)), gm.point((833, 750)), keys=ALT)
    campaign.undo()
    for key, read, expected in (
        ("Right", lambda: table().pose.x, 900),
        ("Shift+Up", lambda: table().pose.y, 795),
        (",", lambda: table().pose.angle, 75),
        ("Ctrl+Left", lambda: table().pose.width, pytest.approx(252.3, abs=0.1)),
        ("Ctrl+M", lambda: (table().pose.flipped, table().pose.angle), (True, 285)),
        ("H", lambda: table().hidden, True),
        ("Ctrl+L", lambda: table().locked, True),
    ):
        gm.undoable(lambda key=key: gm.press(key))
        assert read() == expected, key
    gm.press("Left")
    assert "locked" in gm.message
    gm.undoable(lambda: gm.press("Ctrl+D"))
    gm.press("Shift+Tab")
    gm.undoable(lambda: gm.press("Del"))
    assert len(campaign.find(Cutout)) == 2


def test_pictures_are_picked_by_their_tool_alone_and_go_to_another_scene(gm):
    campaign, scene, selection = (
        gm.campaign,
        gm.window.focus.scene,
        gm.window.toolbox.tools.cutouts.selection,
    )
    rug, table = lay(campaign, scene, (1, 1, 8, 6), BLUE), lay(campaign, scene, (3, 4, 5, 5))
    roof = lay(campaign, scene, (3, 1, 7, 6), GREEN, "roof")
    gm.drag((5, 2), (6, 3))
    gm.drag((7, 5), (1, 1))
    assert (gm.token("Ghoul 1").at, sorted(gm.selected)) == (at(6, 3), ["Ghoul 1", "Mara"])
    assert campaign.find(Cutout) == (rug, table, roof)
    gm.click((3, 4), RIGHT)
    gm.press("Up", "Up", "Up", "Return")  # the first of the three that the floor's menu ends with
    picked = [selection.ids]
    for _ in range(2):
        gm.click((3, 4))
        picked.append(selection.ids)
    assert picked == [(table.id,), (rug.id,), (roof.id,)]
    gm.click((3, 4), RIGHT)
    gm.undoable(lambda: gm.choose("Picture over the tokens"))
    gm.undoable(lambda: gm.push("Roof"))
    gm.drag((2, 2), (2, 3))  # a token puts the tool down
    assert (gm.token("Mara").at, selection.ids) == (at(2, 3), ())

    gm.press("Shift+K")
    gm.drag((0, 7), gm.point((810, 80)))
    assert selection.ids == (rug.id, table.id, roof.id)
    gm.click((6, 1), keys=SHIFT)
    gm.click((6, 1), keys=SHIFT)
    assert selection.ids == (table.id,)
    gm.click((1, 1), keys=SHIFT)
    gm.press("Ctrl+C")
    other = scenes.add_blank_scene(campaign)
    gm.window.focus.show_scene(other.id)
    gm.hover((12, 9))
    gm.undoable(lambda: gm.press("Ctrl+V"))
    boxes = [each.pose.box for each in cutouts_on(campaign, other.id)]
    assert boxes == [(900, 700, 1600, 1200), (1100, 1000, 1300, 1100)]


def test_the_players_see_tiers_roofs_and_remembered_rooms(house):
    gm, campaign, scene = house, house.campaign, house.window.focus.scene
    players = gm.open_players()
    gm.command("view: fit all")
    lay(campaign, scene, (1, 1, 4, 3), GREEN)
    bough = lay(campaign, scene, (2.5, 2, 6, 3), tier="over")
    assert [on_tv(gm, players, (x, 250)) for x in (150, 208, 280, 350, 550)] == [*"gbrr", ""]

    chest = tokens.add_token(campaign, scene.id, at(7, 4), "Chest", Thing("gift"), None)
    moves.move_tokens(campaign, {gm.token("Mara").id: at(6, 4)})
    moves.move_tokens(campaign, {gm.token("Mara").id: at(2, 4)})
    assert on_tv(gm, players, (550, 250)) == "r"
    with_chest = pixels(players)
    tokens.delete_tokens(campaign, [chest.id])
    assert alike(pixels(players), with_chest)
    x, y = players.picture.to_screen.map(QPointF(*chest.at)).toPoint().toTuple()
    assert with_chest[y - 5 : y + 5, x - 5 : x + 5].max() > 2 * with_chest[y, x - 60].max()

    roof = lay(campaign, scene, (1, 1, 3, 3), BLUE, "roof")
    assert on_tv(gm, players, at(1, 1)) == "b"
    gm.drag((2, 4), (2, 2))
    assert on_tv(gm, players, at(1, 1)) == "g"
    assert campaign.find(Cutout)[1:] == (bough, roof)


@pytest.mark.parametrize("tier", ["under", "over", "roof"])
def test_the_part_of_a_picture_under_fog_changes_no_pixel(gm, tier):
    campaign, scene, players = gm.campaign, gm.window.focus.scene, gm.open_players()
    paint_fog(campaign, scene.id, Polygon.box((690, 0), (1000, 610)), HIDDEN)
    shots = []
    for notched in (False, True):
        lay(campaign, scene, (5, 4, 9, 8), tier=tier, notched=notched)
        assert on_tv(gm, players, at(5, 4)) == "r"
        shots.append(pixels(players))
        campaign.undo()
    assert alike(*shots)


def test_a_token_from_above_turns_with_its_facing(gm, tmp_path):
    (path := tmp_path / "Wolf_1x1.png").write_bytes(shape(notched=True))
    gm.undoable(
        lambda: gm.drop_files(path, spot=gm.point(at(4, 6)), becomes="Token drawn from above")
    )
    players = gm.open_players()

    def quarters(look):
        x, y = gm.token("Wolf 1").at
        return [look((x + dx, y + dy)) for dx, dy in ((-18, -18), (18, -18), (18, 12), (-18, 12))]

    assert quarters(lambda place: on_gm(gm, place)) == ["r", "", "r", "r"]
    gm.drag((4, 6), (2, 6))
    assert quarters(lambda place: on_tv(gm, players, place)) == ["r", "r", "", "r"]
    gm.undoable(lambda: gm.command("turn its art"))
    assert quarters(lambda place: on_gm(gm, place)) == ["r", "r", "r", ""]
    gm.undoable(lambda: gm.command("drawn from above"))
    assert gm.campaign.get(Character, gm.id("Wolf 1")).figure is None
    assert gm.campaign.get(Character, gm.id("Wolf")).figure
    becomes = "Mara’s token, drawn from above"
    gm.undoable(lambda: gm.drop_files(path, spot=gm.point(at(2, 2)), becomes=becomes))
    assert gm.canvas.pieces[gm.token("Mara").id].look.figure


def test_a_picture_becomes_a_monster_or_a_chest_as_it_lies(gm):
    campaign, scene = gm.campaign, gm.window.focus.scene
    lay(campaign, scene, (4, 5, 6, 7), hidden=True)
    lay(campaign, scene, (7, 7, 8, 8), BLUE)
    gm.press("Shift+K")
    gm.click((4, 5))
    gm.press(".")
    gm.click((4, 5), RIGHT)
    gm.undoable(lambda: gm.choose("Make it a monster"))
    token = gm.token("Rug 1")
    assert (token.at, token.size, token.facing, token.hidden) == ((500, 600), 2, 105, True)
    assert campaign.get(Character, gm.id("Rug")).figure
    gm.press("Shift+K")
    gm.click((7, 7), RIGHT)
    gm.choose("Make it a chest")
    assert gm.token("Chest").at == at(7, 7)
    assert (campaign.find(Cutout), on_gm(gm, at(7, 7))) == ((), "b")
    assert gm.window.findChild(ContentsView).isVisible()


def test_pictures_are_exported_and_listed(themed, campaign, vtt, tmp_path):
    scene = scenes.add_blank_scene(campaign)
    lay(campaign, scene, (1, 1, 2, 2))
    lay(campaign, scene, (3, 1, 4, 2), GREEN, hidden=True)
    lay(campaign, scene, (5, 11, 6, 12), BLUE, "roof")
    lay(campaign, scene, (7, 11, 8, 12), tier="over")
    put(campaign, scene, "Mara", at(9, 9))
    tokens.add_token(campaign, scene.id, at(2, 5), "Chest", Thing("gift"), None)
    (listed,) = vtt("info --json", campaign.path)["scenes"]
    assert listed["props"][:2] == [
        {"name": "Chest", "at": [2.5, 5.5]},
        {"name": "Rug", "at": [1.5, 1.5]},
    ]
    assert len(listed["props"]) == 5
    for flags, expected in (
        ("", "rgbr"),
        ("--bare", "r..r"),
        ("--from 5.5,11.5", "r..r"),
        ("--players", "...."),
    ):
        vtt(f"export --cell 20 {flags}", campaign.path, out := tmp_path / "map.png")
        image = decoded(out.read_bytes()).numpy().astype(int)
        spots = [image[20 * y + 10, 20 * x + 10] for x, y in ((1, 1), (3, 1), (5, 11), (7, 11))]
        assert "".join("rgb"[s.argmax()] if np.ptp(s) > 40 else "." for s in spots) == expected
