"""Portraits, colours, condition icons, numbers and the ring, on both screens."""

from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QToolButton

from rules.loading.icons import icon_names
from tests.helpers import at, dice, put
from tests.ui.hands import PLAIN
from tests.vtt.media.test_portraits import standing_figure
from ui.controls.crop_form import CropView
from ui.controls.icon_picker import IconPicker
from ui.kit import theme
from ui.render.token_art import token_pixmap
from vtt.drawables.values import CharacterView
from vtt.media.portraits import make_portrait
from vtt.operations import characters, fights, hordes, sheets, tokens
from vtt.operations.portraits import set_portrait
from vtt.queries.colors import HERO_COLORS, hero_colors
from vtt.queries.condition_icons import offered_icon
from vtt.records.characters import Character

# Machado, Oliveira and Fernandes (2009), on linear RGB.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


@pytest.mark.parametrize("vision", VISIONS)
def test_the_heroes_colours_differ_from_each_other_and_the_enemies(vision):
    def lab(color):
        linear = np.array(QColor(color).getRgbF()[:3]) ** 2.2
        x, y, z = np.cbrt(TO_XYZ @ np.clip(np.array(VISIONS[vision]) @ linear, 0, 1))
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    for heroes, least in ((6, 24), (8, 13)):
        colors = map(lab, [theme.BAD, *list(HERO_COLORS.values())[:heroes]])
        assert min(np.linalg.norm(a - b) for a, b in combinations(colors, 2)) > least


def test_each_hero_has_a_colour_that_can_be_changed_and_outlasts_the_others(gm):
    picture, scene = gm.open_players().picture, gm.window.focus.scene
    with gm.campaign.step("Party"):
        party = [put(gm.campaign, scene, f"Hero{n}", at(n, 6)) for n in range(9)]
    colors = [hero.look.color for hero in picture.view.party]
    assert len(set(colors)) == 10 and all(colors)
    characters.delete_character(gm.campaign, party[0].character_id)
    assert list(hero_colors(gm.campaign).values()) == [colors[0], *colors[2:]]
    gm.click((2, 2))
    gm.press("Shift+T")
    swatches = QApplication.activePopupWidget().findChildren(QToolButton)
    (rim,) = [each for each in swatches if each.accessibleName() == "Colour of the rim"]
    next(each for each in rim.menu().actions() if each.text() == "Yellow").trigger()
    gm.undoable(lambda: gm.push("Set"))
    assert picture.view.party[0].look.color == HERO_COLORS["Yellow"]
    assert gm.canvas.pieces[gm.token("Mara").id].look.color == HERO_COLORS["Yellow"]


def test_a_portrait_is_cropped_by_drag_and_wheel_and_shown_whole(gm):
    picture = gm.open_players().picture
    for name in ("Ghoul", "Ghoul 1"):
        set_portrait(gm.campaign, gm.id(name), make_portrait(standing_figure()))
    before = gm.campaign.get(Character, gm.id("Ghoul 1"))
    gm.click((5, 2))
    gm.command("crop the portrait")
    view = QApplication.activePopupWidget().findChild(CropView)
    gm.drag((view, QPoint(150, 150)), (view, QPoint(150, 45)))  # half of the circle
    middle = QPoint(147, 147)
    turn = QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(view, QWheelEvent(middle, middle, *turn, False))
    gm.undoable(lambda: gm.press("Return"))
    after = gm.campaign.get(Character, before.id)
    x, y, side = before.crop
    assert after.crop == pytest.approx((x, y + side / 2, side / 1.2**2))
    assert after.original == before.original and after.picture != before.picture
    assert gm.campaign.get(Character, gm.id("Ghoul")).picture == after.picture
    gm.command("this portrait")
    assert QImage.fromData(picture.view.exhibit.picture).size().toTuple() == (800, 1200)


def test_the_gms_own_condition_gets_an_icon_and_is_offered_next_time(gm):
    picture = gm.open_players().picture

    def make_public():
        gm.click((QApplication.activePopupWidget().findChild(QCheckBox), QPoint(8, 8)))

    def icons():
        return [[badge.icon for badge in piece.look.badges] for piece in picture.view.pieces]

    gm.click((2, 2))
    gm.press("C")
    gm.type("Prone")
    make_public()
    gm.undoable(lambda: gm.push("Add"))
    gm.press("C")
    gm.type("Slimed")
    make_public()
    gm.push("Choose its icon")
    picker = QApplication.activePopupWidget().findChild(IconPicker)
    gm.click(picker.search)
    gm.type("jellyfish")
    gm.click(gm.row(picker.icons, 0))
    gm.push("Add")
    gm.click((5, 2))
    gm.press("C")
    gm.push("Slimed")
    gm.push("Add")
    assert icons() == [["arrow-collapse-down", "jellyfish"], ["jellyfish"]]


def test_icons_that_are_chosen_from_names_exist_and_differ(gm):
    names = """Blinded Charmed Deafened Frightened Grappled Incapacitated Invisible Petrified
    Poisoned Prone Restrained Unconscious Exhausted Blessed Cursed Concentrating Raging Hasted
    Burning Frozen Marked Inspired Flying Drunk Spider Zapped Éteint 呪い"""
    icons = [offered_icon(gm.campaign, name) for name in names.split()]
    assert len(set(icons)) == len(icons) and set(icons) <= icon_names() - {"alert-circle"}


def test_a_number_tells_only_of_those_who_are_seen(gm):
    picture, ghoul = gm.open_players().picture, gm.token("Ghoul 1")
    with gm.campaign.step("Lurk"):
        (other,) = tokens.duplicate_tokens(gm.campaign, [ghoul.id])
        tokens.set_hidden(gm.campaign, [other.id], True)
    assert [piece.look.name for piece in picture.view.pieces] == ["Mara", "Ghoul"]
    tokens.set_hidden(gm.campaign, [other.id], False)
    assert [piece.look.name for piece in picture.view.pieces] == ["Mara", "Ghoul 1", "Ghoul 2"]


def test_only_the_member_of_a_horde_who_acts_wears_the_ring(gm):
    campaign, scene = gm.campaign, gm.window.focus.scene
    first, second, unseen = hordes.scatter(
        campaign, scene.id, gm.id("Ghoul"), at(5, 6), "3", False, Random(1)
    )
    tokens.set_hidden(campaign, [unseen.id], True)
    picture = gm.open_players().picture
    members = dict.fromkeys((each.character_id for each in (first, second, unseen)), 9)
    fights.join_fight(campaign, scene.id, members, dice())

    def rings():
        mine = [each.id for each in gm.window.focus.tokens if gm.canvas.pieces[each.id].acting]
        return mine, [piece.id for piece in picture.view.pieces if piece.acting]

    assert rings() == ([first.id], [first.id])
    gm.click(gm.point(second.at))
    assert rings() == ([second.id], [second.id])
    gm.click(gm.point(unseen.at))
    assert rings() == ([unseen.id], [second.id])


def test_hit_points_stop_at_nothing_for_the_players(gm):
    picture = gm.open_players().picture
    sheets.type_value(gm.campaign, gm.id("Mara"), "hp", "=-52")
    assert gm.sheet("Mara").value("hp") < 0
    (hero,) = picture.view.party
    assert hero.hit_points.startswith("0/") and hero.look.health == 0


@pytest.mark.parametrize("state", [{"out": True}, {"health": 0.0}])
def test_the_fallen_lose_their_colour(themed, state):
    def saturation(**state):
        image = token_pixmap(CharacterView("Bo", "party", **state), 128).toImage()
        return image.pixelColor(64, 38).hsvSaturation()

    assert saturation() > 100 and saturation(**state) == 0


def test_a_dying_enemy_lies_down_for_the_players_though_its_health_is_not_told(gm):
    shown = gm.open_players().picture

    def ghoul():
        return next(each.look for each in shown.view.pieces if each.look.side == "enemy")

    sheets.add_condition(gm.campaign, [gm.id("Ghoul 1")], "stunned")
    assert not ghoul().down
    sheets.type_value(gm.campaign, gm.id("Ghoul 1"), "hp", "=-2")
    assert ghoul().down and ghoul().health is None
    standing = replace(ghoul(), down=False)
    assert token_pixmap(ghoul(), 64).toImage() != token_pixmap(standing, 64).toImage()
