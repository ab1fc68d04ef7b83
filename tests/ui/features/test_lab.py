"""The lab's page, its replay, the chance in the start-fight list, and `vtt simulate`."""

import io
import multiprocessing

import pytest
from PySide6.QtCore import QPoint, Qt

from tests.helpers import at, contents, put, wall_up
from tests.ui.hands import LEFT
from ui.features.initiative import chance
from ui.features.lab.replay import ReplayDialog
from vtt.operations.scenes import add_blank_scene
from vtt.session.opening import open_campaign


def add_a_troll_behind_a_door(campaign, scene):
    put(campaign, scene, "Troll", at(6, 6), "monster", attack=12, defense=12, endurance=12)
    wall_up(campaign, scene, (6, 5), (8, 5), (8, 8), (5, 8), (5, 5))
    wall_up(campaign, scene, (5, 5), (6, 5), kind="door")


@pytest.fixture
def lab(gm):
    add_a_troll_behind_a_door(gm.campaign, gm.window.focus.scene)
    gm.command("Encounter lab")
    page = gm.dialog()
    page.setup.runs.setValue(40)
    return page


def run(gm, lab, button="Run"):
    gm.push(button, lab)
    gm.qtbot.waitUntil(lambda: not lab.progress.isVisible(), timeout=60_000)
    return lab.trials[-1]


def tick(gm, roster, name):
    (item,) = (each for each in roster.rows() if each.text(0) == name)
    box = roster.visualItemRect(item)
    gm.qtbot.mouseClick(roster.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
    gm.settle()
    return item


def test_the_gm_ticks_one_who_is_left_out_and_varies_one_kind(gm, lab):
    setup = lab.setup
    assert setup.remarks(setup.match()) == "Left out: Troll 1 (behind a shut door)."
    troll = tick(gm, setup.roster, "Troll 1")
    gm.qtbot.keyClick(setup.roster.itemWidget(troll, 1), Qt.Key.Key_Up)
    setup.enemy_play.flees_at.setValue(100)
    setup.party_play.way.setCurrentIndex(1)
    setup.enemies.setValue(2)
    trial = run(gm, lab)
    assert trial.match.enemy_kinds == {"Ghoul": 2, "Troll": 1}
    assert (trial.match.party_play.style, trial.match.enemy_play.flees_at) == ("plain", 1)
    said = "A  Mara against 2 Ghouls and then Troll 1 from round 2, party plays plain, enemy flees"
    assert lab.legend[0].summary.text().startswith(said)
    assert "1 shut door" in lab.remarks.text()
    who = [lab.fates.item(row, 1).text() for row in range(lab.fates.rowCount())]
    assert who == ["Mara", "2 Ghouls, each", "Troll 1"]


def test_the_list_of_fighters_follows_the_map_and_keeps_the_gms_ticks(gm, lab):
    tick(gm, lab.setup.roster, "Ghoul 1")
    put(gm.campaign, gm.window.focus.scene, "Rat", at(3, 3), "monster")
    gm.qtbot.waitUntil(lambda: len(lab.setup.roster.everyone) == 4)
    assert lab.setup.match().enemy_kinds == {"Rat": 1}


def test_watching_the_worst_fight_changes_nothing_and_shows_the_players_nothing(gm, lab):
    gm.come_back()
    players = gm.open_players()
    gm.settle()
    before = contents(gm.campaign)
    shown = players.grab().toImage()
    tick(gm, lab.setup.roster, "Troll 1")
    assert run(gm, lab).tally.wins["enemy"]
    gm.push("Watch the worst", lab)
    replay = lab.findChild(ReplayDialog)
    gm.qtbot.waitUntil(lambda: replay.is_playing, timeout=30_000)
    gm.push("Pause", replay)
    assert not replay.is_playing
    mara = gm.token("Mara").id
    gm.qtbot.keyClick(replay.slider, Qt.Key.Key_End)
    assert replay.map.pieces[mara].look.badges
    assert replay.log.currentRow() == replay.log.count() - 1
    gm.qtbot.keyClick(replay.slider, Qt.Key.Key_Home)
    assert (replay.map.pieces[mara].look.health, replay.map.pieces[mara].at) == (1, at(2, 2))
    gm.qtbot.mouseClick(replay.on_button, LEFT)
    assert replay.log.currentRow() == 1
    assert players.grab().toImage() == shown
    lab.close()
    assert contents(gm.campaign) == before


def test_the_start_fight_list_follows_its_ticks_and_rests_once_the_fight_is_on(
    shell, monkeypatch, request
):
    monkeypatch.setattr(chance, "FIRST_PAUSE", 0)
    others = set(multiprocessing.active_children())
    gm = request.getfixturevalue("gm")
    form = gm.window.findChild(chance.ChanceLine).parentWidget()

    def percent():
        gm.qtbot.waitUntil(lambda: not form.chance.is_working, timeout=60_000)
        share, margin = form.chance.text().removeprefix("Party wins ").split("% ± ")
        assert float(margin) <= 4
        return float(share)

    def click(name):
        box = form.fighters.rows[gm.id(name)][0]
        gm.qtbot.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))

    put(gm.campaign, gm.window.focus.scene, "Rat", at(3, 2), "monster", attack=-9, defense=-9)
    put(gm.campaign, gm.window.focus.scene, "Troll", at(2, 3), "monster", attack=30, defense=30)
    gm.settle()
    click("Ghoul 1")
    assert percent() < 10
    click("Troll 1")
    assert form.chance.text() == "Party wins …"
    assert percent() > 90
    gm.push("Start fight")
    gm.qtbot.waitUntil(lambda: set(multiprocessing.active_children()) <= others, timeout=30_000)


def test_the_start_fight_list_says_that_a_ticked_enemy_is_walled_off(shell, monkeypatch, request):
    monkeypatch.setattr(chance, "FIRST_PAUSE", 0)
    gm = request.getfixturevalue("gm")
    scene = gm.window.focus.scene
    wall_up(gm.campaign, scene, (5, 5), (8, 5), (8, 8), (5, 8), (5, 5))
    put(gm.campaign, scene, "Troll", at(6, 6), "monster")
    gm.settle()
    line = gm.window.findChild(chance.ChanceLine)
    box = line.parentWidget().fighters.rows[gm.id("Troll 1")][0]
    if not box.isChecked():
        gm.qtbot.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))
    gm.qtbot.waitUntil(lambda: not line.is_working, timeout=60_000)
    assert line.text() == "Walls leave the party no way to Troll 1."


@pytest.fixture
def dungeon(campaign_path):
    with open_campaign(campaign_path) as campaign:
        scene = add_blank_scene(campaign)
        put(campaign, scene, "Mara", at(2, 2), attack=5)
        put(campaign, scene, "Ghoul", at(3, 2), "monster")
        add_a_troll_behind_a_door(campaign, scene)
    return campaign_path


def test_simulate_says_who_is_left_out_and_what_became_of_the_rest(vtt, dungeon):
    found = vtt("simulate --runs 40 --play plain --enemies ghoul=2 --json", dungeon)
    assert (found["left_out"], vtt.err) == (["Troll 1"], "")
    assert list(found["down"]) == ["Mara", "Ghoul 1", "Ghoul 2"]
    assert found["down"]["Mara"] >= found["wins"]["enemy"] > found["dead"]["Mara"]
    assert found["survival"]["Mara"] == 1 - found["dead"]["Mara"]
    assert found["actions"]["Mara"]["attack"] >= 1


def test_simulate_draws_a_bar_on_a_terminal(vtt, dungeon, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    said = vtt("simulate --runs 10 --add troll=2 --leave-out", "Ghoul 1", dungeon)
    assert said.startswith("Mara against Troll 1 from round 2\nLeft out: Ghoul 1 (by your choice).")
    assert "0/10" in terminal.getvalue()


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--add Trol", "Did you mean troll?"),
        ("--add Troll=0", "from 1 to"),
        ("--leave-out Ghoul", "Troll 1 (behind a shut door)"),
        ("--enemies 3", "a kind and a number"),
        ("--enemies Troll=3", "no Troll among"),
        ("--enemy-flees 150", "up to 100%"),
    ],
)
def test_simulate_refuses_what_it_cannot_play(vtt, dungeon, flags, complaint):
    vtt(f"simulate {flags}", dungeon, status=1)
    assert complaint in vtt.err
