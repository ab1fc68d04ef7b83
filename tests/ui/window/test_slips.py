"""No slip of the GM's hand, and no work that the players did not watch, shows them anything."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.helpers import at, contents, levels, put, wall_up
from tests.ui.features.test_print import printed
from tests.ui.hands import CTRL, RIGHT, alike, pixels
from vtt.operations import characters, moves, notes, scenes, sheets, tokens, walls
from vtt.records.notes import Note
from vtt.records.scenes import FogTile, Wall


def names(players):
    return [piece.look.name for piece in players.picture.view.pieces]


def shown_share(players):
    return (levels(players.picture.view) > 0).mean()


def corner(gm, x, y):
    return gm.point((x * 100, y * 100))


@pytest.fixture
def unwalled(gm):
    """A new scene with Mara on it, and no fog painted."""
    gm.press("Ctrl+Shift+N")
    scene = gm.window.focus.scene
    with gm.campaign.step("Clear") as edit:
        edit.delete(*gm.campaign.find(FogTile, scene_id=scene.id))
    tokens.place_character(gm.campaign, scene.id, gm.id("Mara"), at(2, 2))
    return gm


def wall_a_far_room_then_mara_s(gm, between=lambda: None):
    gm.press("W")
    gm.drag(corner(gm, 10, 10), corner(gm, 14, 14))
    between()
    gm.drag(corner(gm, 1, 1), corner(gm, 5, 5))


def test_drawing_walls_before_the_window_opens_explores_nothing(unwalled):
    wall_a_far_room_then_mara_s(unwalled)
    assert shown_share(unwalled.open_players()) == pytest.approx(16 / 600, rel=0.05)


def test_the_first_wall_freezes_a_live_picture(unwalled):
    gm, players, meanwhile = unwalled, unwalled.open_players(), []
    wall_a_far_room_then_mara_s(gm, lambda: meanwhile.append((shown_share(players), gm.message)))
    assert meanwhile[0][0] == 0 and "frozen" in meanwhile[0][1]
    gm.press("F")
    assert shown_share(players) == pytest.approx(16 / 600, rel=0.05)


@pytest.mark.parametrize("key", ["F", "B"])
def test_a_door_opened_and_shut_behind_a_freeze_or_blackout_leaves_no_memory(house, key):
    gm, players = house, house.open_players()
    before = pixels(players)
    gm.press(key)
    for _ in range(2):
        walls.swing_door(gm.campaign, gm.door)
    gm.press(key)
    assert alike(pixels(players), before)


def test_showing_the_scene_that_is_frozen_keeps_the_freeze(gm):
    players = gm.open_players()
    gm.press("F")
    put(gm.campaign, gm.window.focus.scene, "Ambusher", at(3, 3), "monster")
    gm.press("Shift+F5")
    assert (names(players), "still frozen" in gm.message) == (["Mara", "Ghoul"], True)


def test_lifting_a_blackout_keeps_redo_and_adds_no_step(gm):
    players = gm.open_players()
    gm.press("B")
    for column in (14, 3):
        gm.drag_from_library("Ghoul", at(column, 3))
    notes.add_note(gm.campaign, "Plot")
    gm.canvas.setFocus()
    gm.press("Ctrl+Z", "B")
    assert names(players) == ["Mara", "Ghoul 1", "Ghoul 2"]
    gm.press("Ctrl+Y")
    assert [note.name for note in gm.campaign.find(Note)] == ["Plot"]
    assert names(players) == ["Mara", "Ghoul 1", "Ghoul 2"]


def test_undoing_an_ambush_never_shows_it(gm):
    players = gm.open_players()
    gm.press("F")
    gm.drag_from_library("Ghoul", at(3, 3))
    gm.canvas.setFocus()
    gm.press("H", "F", "Ctrl+Z")
    assert names(players) == ["Mara", "Ghoul"]
    assert gm.message == "Frozen, or the players would see Ghoul 2. F shows them."
    gm.press("Ctrl+Z")
    assert (names(players), gm.window.projector.is_live) == (["Mara", "Ghoul"], True)


def test_undoing_what_they_watched_is_shown_at_once(gm):
    players = gm.open_players()
    gm.click((5, 2))
    gm.press("H", "Ctrl+Z")
    assert (names(players), gm.window.projector.is_live) == (["Mara", "Ghoul"], True)


def test_a_wall_stops_a_dragged_hero_unless_ctrl_is_held(house):
    gm, players = house, house.open_players()
    share = shown_share(players)
    gm.drag((2, 2), (4, 2))
    assert (gm.token("Mara").at, names(players)) == (at(3, 2), ["Mara"])
    assert (shown_share(players), "Ctrl" in gm.message) == (share, True)
    before = contents(gm.campaign)
    gm.drag((3, 2), (4, 3))
    assert contents(gm.campaign) == before
    gm.drag((3, 2), (4, 3), keys=CTRL)
    assert (gm.token("Mara").at, names(players)) == (at(4, 3), ["Mara", "Ghoul"])


def test_a_hero_is_dragged_round_a_wall_and_through_an_open_door(house):
    gm = house
    walls.swing_door(gm.campaign, gm.door)
    gm.drag((2, 2), (2, 4))
    gm.drag((2, 4), (3, 2), (4, 2), (6, 4))
    assert (gm.token("Mara").at, gm.message) == (at(6, 4), "")


def test_a_wall_stops_every_hero_of_a_group(house):
    gm = house
    put(gm.campaign, gm.window.focus.scene, "Bo", at(3, 3))
    players = gm.open_players()
    gm.window.focus.select(gm.token(name).id for name in ("Mara", "Bo"))
    gm.drag((2, 2), (3, 2))
    assert gm.token("Mara").at == at(3, 2) != gm.token("Bo").at
    assert (gm.token("Bo").x < 400, names(players)) == (True, ["Mara", "Bo"])


def test_a_group_follows_its_leader_through_a_door(house):
    gm = house
    put(gm.campaign, gm.window.focus.scene, "Bo", at(2, 4))
    walls.swing_door(gm.campaign, gm.door)
    gm.window.focus.select(gm.token(name).id for name in ("Mara", "Bo"))
    gm.drag((2, 2), (6, 2))
    assert (gm.token("Mara").at, gm.token("Bo").at, gm.message) == (at(6, 2), at(6, 4), "")


@pytest.mark.parametrize(("end", "public"), [((5, 5), True), ((5, 2), False), ((12, 2), False)])
def test_a_ruler_that_ends_on_a_hidden_token_or_in_fog_is_the_gm_s_alone(gm, end, public):
    players = gm.open_players()
    gm.click((5, 2))
    gm.press("H", "M")
    before = pixels(players)
    gm.drag((2, 2), end)
    assert (pixels(players) != before).any() == public


def test_a_ruler_does_not_blink_as_it_passes_a_hidden_token(gm):
    gm.click((5, 2))
    gm.press("H", "M")
    gm.drag((2, 2), (5, 2), (8, 2))
    assert not gm.window.focus.marks.shown["measure"].public


def test_a_trap_is_hidden_when_it_is_placed(gm):
    players = gm.open_players()
    gm.click((7, 7), RIGHT)
    gm.choose("Add a prop or marker")
    gm.choose("Trap")
    (trap,) = gm.canvas.backdrop.content.lines.zones
    assert (trap.hidden, players.picture.view.lines.zones) == (True, ())


def test_a_hero_sent_to_another_scene_lands_where_the_gm_clicks(house):
    gm, first = house, house.window.focus.scene_id
    other = scenes.add_blank_scene(gm.campaign)
    gm.press("I")
    gm.click((2, 2))
    gm.command("move to another")
    gm.choose(other.name)
    assert (gm.window.focus.scene_id, gm.window.focus.tokens) == (other.id, ())
    gm.click((4, 4))
    assert gm.token("Mara").at == at(4, 4)
    assert gm.id("Mara") in gm.campaign.fight(other.id).turns.members
    assert gm.campaign.token_of(gm.id("Mara"), first) is None
    assert gm.campaign.find(FogTile, scene_id=other.id) == ()


def test_a_hero_is_never_put_on_a_live_scene_by_guesswork(house):
    gm, players = house, house.open_players()
    characters.add_character(gm.campaign, "hero", "Bo")
    share = shown_share(players)
    gm.window.library.place_in_view(gm.id("Bo"))
    assert (gm.token("Bo"), shown_share(players)) == (None, share)
    gm.click((1, 1))
    assert gm.token("Bo").at == at(1, 1)


def test_a_public_name_given_to_a_selection_reaches_later_copies(gm):
    players = gm.open_players()
    gm.drag_from_library("Ghoul", at(6, 2))
    gm.window.focus.select(gm.token(name).id for name in ("Ghoul 1", "Ghoul 2"))
    gm.command("public name")
    gm.type("Pilgrim", "Return")
    gm.drag_from_library("Ghoul", at(7, 2))
    assert names(players) == ["Mara", "Pilgrim 1", "Pilgrim 2", "Pilgrim 3"]


def test_a_secret_condition_is_revealed_from_its_chip(gm):
    players = gm.open_players()
    sheets.add_condition(gm.campaign, [gm.id("Mara")], "Cursed", 5, secret=True)
    gm.click((2, 2))
    gm.push("Reveal", gm.window.sheet)
    assert [(b.label, b.rounds) for b in players.picture.view.pieces[0].look.badges] == [
        ("Cursed", 5)
    ]


@pytest.mark.parametrize("command", ["export_players", "print_map"])
def test_the_players_map_is_not_offered_under_the_scene_s_name(gm, monkeypatch, command):
    offered = []
    monkeypatch.setattr(
        "ui.features.exports.exporting.ask_where_to_save",
        lambda parent, name, ending: offered.append(name),
    )
    scenes.rename_scene(gm.campaign, gm.window.focus.scene_id, "Ambush at the inn")
    gm.window.commands[command].trigger()
    if command == "print_map":
        gm.push("Save…")
    gm.qtbot.waitUntil(lambda: bool(offered))
    assert offered == ["Test map"]


def test_printed_sheets_are_the_party_s_and_have_no_secret(themed, campaign):
    scene = scenes.add_blank_scene(campaign)
    mara, orlok = (
        put(campaign, scene, name, at(row, 1)).character_id
        for row, name in enumerate(["Mara", "Count Orlok"])
    )
    characters.set_side(campaign, [orlok], "enemy")
    characters.set_alias(campaign, [orlok], "Innkeeper")
    ring = {"name": "Ring", "effect": "text", "text": "It glows. %%It is cursed.%%"}
    sheets.set_list(campaign, mara, "abilities", [ring])
    ((_, words),) = printed(campaign, "--sheets", "--players")
    assert "It glows." in words
    assert "Orlok" not in words and "cursed" not in words


def test_redoing_an_ambush_never_shows_it(gm):
    players = gm.open_players()
    gm.press("F")
    gm.drag_from_library("Ghoul", at(3, 3))
    gm.canvas.setFocus()
    gm.press("H", "F", "Ctrl+Z", "Ctrl+Z")
    for live in (False, True):
        gm.press("Ctrl+Y")
        assert (names(players), gm.window.projector.is_live) == (["Mara", "Ghoul"], live)


@pytest.mark.parametrize(
    ("size", "wall"),
    [(2, ((4, 1), (4, 5))), (1, ((3.5, 1), (3.5, 5))), (1, ((1, 5), (5, 1)))],
    ids=["big", "through the cells' middles", "slanting"],
)
def test_a_wall_that_a_hero_can_stand_on_stops_her_too(house, size, wall):
    gm = house
    gm.drag((2, 2), (1, 1))
    walls.delete_walls(gm.campaign, [each.id for each in gm.campaign.find(Wall) if each.x1 == 400])
    wall_up(gm.campaign, gm.window.focus.scene, *wall)
    tokens.set_size(gm.campaign, [gm.id("Mara")], size)
    players = gm.open_players()
    for _ in range(3):
        x, y = gm.token("Mara").at
        gm.drag(*(gm.point((x + 100 * cells, y)) for cells in range(4)))
        assert names(players) == ["Mara"]
    assert gm.token("Mara").x > 200


def test_resizing_keeps_a_hero_on_her_side_of_a_wall(house):
    gm, players = house, house.open_players()
    for start in (at(3, 3), at(2, 2)):
        moves.move_tokens(gm.campaign, {gm.token("Mara").id: start})
        for size in (2, 1):
            tokens.set_size(gm.campaign, [gm.id("Mara")], size)
            assert names(players) == ["Mara"]
    assert gm.token("Mara").at == at(2, 2)


def test_a_drag_that_clips_a_door_s_frame_still_goes_through(house):
    gm = house
    walls.swing_door(gm.campaign, gm.door)
    gm.drag((2, 2), (2, 3))
    gm.drag((2, 3), (3, 3), (4, 3), (5, 3), (6, 3))
    assert gm.token("Mara").at == at(6, 3)


@pytest.mark.parametrize(("choice", "shown"), [(0, "Beware the ghoul."), (1, "Beware the Monk.")])
def test_the_gm_is_asked_whether_a_common_noun_means_the_disguised(gm, choice, shown):
    players = gm.open_players()
    characters.set_alias(gm.campaign, [gm.id("Ghoul"), gm.id("Ghoul 1")], "Monk")
    gm.window.exhibits.show_note(notes.add_note(gm.campaign, "Poster", "Beware the ghoul."))
    assert players.picture.view.exhibit is None
    gm.choose(QApplication.activePopupWidget().actions()[choice].text())
    assert players.picture.view.exhibit.words == shown
