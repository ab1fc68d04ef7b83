"""The window in games with a shared sheet, clocks, no hit points, or rules for damage."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QLabel

from rules.sheets.sheet import SHARED_ID
from tests.vtt.own_games import CAPER, WARDS, own_campaign
from ui.features.exports.print_sheets import print_sheets
from ui.features.sheet.lists import ListPart
from ui.features.tools.area_targets import AreaTargets
from vtt.operations import sheets
from vtt.operations.settings import set_enemy_health, set_real_dice
from vtt.records.characters import Character

CLOCKS = [{"name": "Vault", "size": 8, "ticks": 3}, {"name": "%%Traitor%%", "ticks": 1}]


@pytest.fixture
def playing(start, tmp_path):
    def open_game(text):
        campaign, *_ = own_campaign(tmp_path, text)
        with campaign:
            if campaign.game.system.shared.fields:
                sheets.set_list(campaign, SHARED_ID, "clocks", CLOCKS)
            else:
                sheets.type_value(campaign, campaign.find(Character)[0].id, "ward", "5")
        return start(campaign.path)

    return open_game


def within(editor, across, down):
    shape = editor.shape
    offset = QPointF(across * shape.width(), down * shape.height())
    return editor, (shape.topLeft() + offset).toPoint()


def state(gm, name):
    return gm.sheet(name).value("hp"), gm.sheet(name).value("ward")


def test_the_shared_tab_works_with_nobody_selected_and_goes_on_the_players_screen(playing):
    gm = playing(CAPER)
    gm.tab(gm.window.sheet.tabs, "Gang")
    gm.undoable(lambda: gm.fill(loot="+3"))
    (clocks,) = [p for p in gm.window.sheet.parts if isinstance(p, ListPart) and p.key == "clocks"]
    gm.undoable(lambda: gm.click(within(clocks.cards[0].ticks["ticks"].widget, 0.4, 0.9)))
    gm.open_players()
    layout = gm.window.projector.picture.layout
    assert "shared" not in layout.places
    gm.command("Show the shared sheet")
    gm.settle()
    assert "shared" in layout.places
    shown = gm.window.live.players_views.view(gm.window.focus.scene_id).shared
    assert [(each.label, each.text) for each in shown.numbers] == [
        ("Loot", "5"),
        ("Alarm", "0/6"),
        ("Vault", "5/8"),
    ]


def test_a_secret_shared_sheet_is_in_no_view(playing):
    gm = playing(CAPER.replace('name = "Gang"', 'name = "Gang"\nsecret = true'))
    assert gm.window.live.players_views.view(gm.window.focus.scene_id).shared is None


def test_boxes_are_clicked_and_keyed_and_a_character_is_picked(playing):
    gm = playing(CAPER)
    gm.click((2, 2))
    strain = gm.field("strain")
    values = []
    for gesture in (
        lambda: gm.click(within(strain, 0.5, 0.5)),
        lambda: gm.click(within(strain, 0.5, 0.5)),
        lambda: gm.press("Right", "+"),
        lambda: gm.press("9", "Up"),
        lambda: gm.press("0", "-"),
    ):
        gesture()
        values.append(gm.sheet("Ines").value("strain"))
    assert values == [5, 4, 6, 9, 0]
    picker = gm.field("tailing")
    picker.setFocus()
    gm.undoable(lambda: gm.press("Down"))
    assert picker.currentText() == "Guard 1"
    assert gm.sheet("Ines").value("tailing") == str(gm.id("Guard 1"))


def test_a_game_with_no_hit_points_shows_none(playing, vtt, tmp_path):
    gm = playing(CAPER)
    for how in ("word", "bar", "numbers"):
        set_enemy_health(gm.campaign, how)
        view = gm.window.live.players_views.view(gm.window.focus.scene_id)
        assert {(each.look.health, each.look.note) for each in view.pieces} == {(None, "")}
    assert view.party[0].hit_points == ""
    assert gm.canvas.pieces[gm.token("Ines").id].look.health is None
    gm.click((2, 2))
    gm.press("Shift+D")
    assert QApplication.activePopupWidget() is None
    print_sheets(gm.campaign, gm.campaign.find(Character), tmp_path / "Sheets.pdf", "a4")
    assert b"/Subtype /Image" in (tmp_path / "Sheets.pdf").read_bytes()
    (tmp_path / "More.csv").write_text("Name,HP,Nerve\nOtto,7,4\n")
    gm.drop_files(tmp_path / "More.csv")
    gm.dialog().accept()
    gm.come_back()
    assert gm.sheet("Otto").stored == {"nerve": 4}
    gm.press("Shift+P")
    assert gm.dialog().grid.verticalHeaderItem(1).text() == "Nerve"
    gm.window.close()
    assert "Gang\n  Loot: 2\n  Alarm: 0\n  Boss: nobody\n" in vtt("info", gm.campaign.path)


def test_each_way_of_dealing_damage_goes_through_the_games_rule(playing):
    gm = playing(WARDS)
    gm.click((2, 2))
    gm.press("Shift+D")
    gm.undoable(lambda: gm.type("3 fire", "Return"))
    assert state(gm, "Ines") == (19, 0)
    gm.undoable(lambda: gm.fill(hp="+1"))
    assert state(gm, "Ines") == (20, 1)
    gm.press("Shift+D")
    gm.type("2", "Tab")
    gm.type("f", "Return")
    assert state(gm, "Ines") == (17, 0)
    gm.fill(hp="=12")
    gm.press("M")
    gm.push("Circle")
    gm.drag((3, 2), (6, 2))
    bar = gm.window.findChild(AreaTargets)
    gm.click(bar.amount)
    gm.undoable(lambda: gm.type("2 fire", "Return"))
    assert (state(gm, "Ines"), state(gm, "Guard 1")) == ((8, 0), (16, 0))
    gm.push("Select", bar)
    gm.press("Shift+P")
    gm.dialog().grid.item(1, 1).setText("+2")
    assert state(gm, "Ines") == (10, 1)


def test_damage_typed_on_the_sheet_asks_for_a_real_save(playing):
    gm = playing(WARDS)
    set_real_dice(gm.campaign, "heroes")
    sheets.add_condition(gm.campaign, [gm.id("Ines")], "chanting")
    gm.click((2, 2))
    gm.fill(hp="-7")
    assert state(gm, "Ines") == (20, 5)
    gm.type("2", "Return")
    assert (state(gm, "Ines"), gm.sheet("Ines").value("chanting")) == ((18, 0), 0)
    assert gm.field("hp").text() == "18"


def test_an_actions_card_offers_the_shared_list_as_it_now_is(playing):
    gm = playing(CAPER)
    set_real_dice(gm.campaign, "heroes")
    sheets.add_item(gm.campaign, SHARED_ID, "clocks", {"name": "Patrol"})
    gm.click((2, 2))
    gm.push("Work", gm.window.sheet.pages)
    gm.push("Patrol", gm.card)
    gm.throw(3)
    clocks = gm.campaign.sheet(SHARED_ID).items("clocks")
    assert [each.value("ticks") for each in clocks] == [3, 1, 3]
    gm.push("Work", gm.window.sheet.pages)
    sheets.set_list(gm.campaign, SHARED_ID, "clocks", [])
    gm.settle()
    assert any("Gang has no" in each.text() for each in gm.card.findChildren(QLabel))


def test_a_horde_attacks_in_a_game_with_no_hit_points(playing):
    shove = """
[turns]
move = 6
allowance = { action = 1 }

[actions.shove]
label = "Shove"
target = "required"
costs = { action = 1 }
steps = [
    { do = "roll", name = "damage", dice = "d2" },
    { do = "change", who = "target", field = "strain", to = "@target.strain + @damage" },
]
"""
    gm = playing(CAPER + shove)
    gm.click((4, 2))
    gm.press("Shift+I", "Shift+A", "Return")
    gm.settle()
    assert gm.sheet("Ines").value("strain") in (1, 2)
    assert {row.look.health for row in gm.window.initiative.order.rows} == {None}
