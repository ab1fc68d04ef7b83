import pytest

from tests.helpers import contents, points, save, universal
from tests.ui.hands import alike, pixels
from vtt.records.log import LogEntry
from vtt.records.scenes import Light, Wall


@pytest.fixture(params=["made here", "dd-lich-tomb"])
def map_file(request, tmp_path):
    if request.param == "made here":
        light = {"position": points((3, 3))[0], "range": 2}
        return save(
            tmp_path / "hall.dd2vtt",
            universal(48, 27, 32, line_of_sight=[points((1, 1), (1, 5))], lights=[light]),
        )
    return request.getfixturevalue("real_maps") / "uvtt" / "dd-lich-tomb.dd2vtt"


def test_a_game_night(start, campaign_path, map_file):
    gm = start(campaign_path)
    gm.drop_files(map_file)
    cell = gm.window.focus.scene.grid.cell
    assert gm.campaign.find(Wall) and gm.campaign.find(Light)

    gm.command("line of sight")  # tonight by hand
    gm.push("+ Hero")
    gm.type("Mara", "Return")
    gm.fill(attack=8, endurance=6, swiftness=4)
    gm.push("+ Monster")
    gm.type("Ghoul", "Return")
    gm.fill(defense=2, endurance=5)
    mara, ghoul = (21.5 * cell, 11.5 * cell), (24.5 * cell, 9.5 * cell)
    gm.drag_from_library("Mara", mara)
    gm.drag_from_library("Ghoul", ghoul)
    assert (gm.token("Mara").at, gm.token("Ghoul 1").at) == (mara, ghoul)

    players = gm.open_players()
    assert not pixels(players)[: players.picture.layout.places["party"].top()].any()
    gm.press("R")
    gm.drag(gm.point((20 * cell, 6 * cell)), gm.point((28 * cell, 17 * cell)))
    gm.press("Esc")
    assert [piece.look.name for piece in players.picture.view.pieces] == ["Mara", "Ghoul"]
    gm.qtbot.waitUntil(lambda: 0.1 < pixels(players).any(axis=2).mean() < 0.6)  # the camera moves

    gm.tab(gm.window.cast.tabs, "Initiative")
    gm.click(gm.window.initiative.start_form.fighters.rows[gm.id("Mara")][1])
    gm.type("25", "Return")
    assert gm.order == ["*Mara", "Ghoul 1"]

    def attack(target, *faces):
        gm.hover(gm.point(target))
        gm.press("T")
        gm.throw(*faces)

    attack(ghoul, 10, 9)
    gm.press("N")
    attack(mara, 12, 9)
    gm.press("N")
    before_the_blow = contents(gm.campaign)
    attack(ghoul, 11, 9)
    assert [gm.sheet(name).value("hp") for name in ("Mara", "Ghoul 1")] == [12, -3]
    assert gm.window.initiative.order.rows[1].status == "dying"
    assert [badge.label for badge in players.picture.view.pieces[1].look.badges] == ["Dying"]

    gm.press("Ctrl+Z")
    assert contents(gm.campaign) == before_the_blow
    gm.press("Shift+R")
    seen, log = pixels(players), gm.campaign.find(LogEntry)
    assert log[-1].undone
    gm.window.close()

    gm = start()
    assert (contents(gm.campaign), gm.campaign.find(LogEntry)) == (before_the_blow, log)
    assert (gm.window.initiative.heading.text(), gm.order) == ("Round 2", ["*Mara", "Ghoul 1"])
    assert (gm.field("hp").text(), gm.sheet("Ghoul 1").value("hp")) == ("12", 5)
    assert alike(pixels(gm.open_players()), seen)
    gm.press("Ctrl+Y")
    assert gm.sheet("Ghoul 1").value("hp") == -3
