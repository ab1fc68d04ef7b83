"""Cards, sides, reactions and games with no turns, from the window."""

import pytest

from rules.errors import Refusal
from tests.helpers import at, reveal
from tests.vtt.turns.skirmish import DECK, STRIKE, Table, game
from vtt.operations import characters, tokens
from vtt.queries.lineup import scene_match
from vtt.records.scenes import Scene

RIPOSTE = """
[actions.riposte]
label = "Riposte"
target = "required"
costs = { parry = 1 }
steps = [{ do = "roll", name = "hit", dice = "d6 >= 4" }]
"""


@pytest.fixture
def playing(start, tmp_path):
    def open_game(*parts):
        table = Table(tmp_path, game(*parts))
        with table.campaign as campaign:
            table.add("Bo", "hero", (2, 4))
            table.set(table.ann, attacks=3)
            reveal(campaign, campaign.get(Scene, table.scene), (0, 0), (1000, 1000))
            campaign.bookmarks.keep_camera(table.scene, [0, 0, 1500, 1400])
        return start(campaign.path)

    return open_game


def begin(gm, **typed):
    for name, text in typed.items():
        gm.click(gm.window.initiative.start_form.fighters.rows[gm.id(name.replace("_", " "))][1])
        gm.type(text)
    gm.press("Return")


def test_cards_are_typed_by_name_and_dealt_again(playing):
    gm = playing('deck = "cards"', DECK + STRIKE)
    begin(gm, Ann="q c", Bo="two", Ogre_1="nine")
    order = gm.window.initiative.order
    assert [row.score for row in order.rows] == ["Queen of cups", "Nine of swords", "Two of cups"]
    gm.click(gm.row(order, 2), times=2)
    gm.type("fool", "Return")
    assert gm.order == ["*Bo", "Ann", "Ogre 1"]
    gm.press("N", "N", "N")
    assert gm.window.initiative.heading.text() == "Round 2"
    assert len({row.score for row in order.rows}) == 3


def test_a_side_attacks_in_full_and_a_reaction_shows_in_its_row(playing):
    gm = playing('order = "sides"', STRIKE + RIPOSTE)
    begin(gm, Bo="5", Ogre_1="2")
    pane = gm.window.initiative
    assert gm.order == ["*The party 2/2", "Bo", "Ann", "Ogre 1"]
    gm.click((2, 2))
    assert pane.left.text() == "Ann: 1 action · 3 attacks · 1 bonus · 1 parry left"
    gm.press("Shift+A", "Return")
    assert gm.sheet("Ogre 1").value("hp") == 17
    gm.click((3, 2))
    assert pane.left_out_of_turn.text() == "Ogre 1: 1 parry left"
    gm.act((2, 2), action="Riposte")
    gm.press("Return")
    assert pane.order.rows[-1].status == "no parry"
    gm.press("N")
    assert pane.order.rows[-1].status == "acting"


def test_in_the_enemies_turn_all_of_them_advance(playing):
    gm = playing('order = "sides"', STRIKE)
    imp = characters.add_character(gm.campaign, "monster", "Imp")
    tokens.place_character(gm.campaign, gm.window.focus.scene_id, imp.id, at(3, 4))
    begin(gm, Bo="1", Ogre_1="2")
    assert gm.order[0] == "*Enemies 2/2"
    gm.press("Shift+A", "Return")
    assert [gm.sheet(name).value("hp") for name in ("Ann", "Bo")] == [19, 19]


def test_a_game_with_no_turns_has_a_clock_and_no_fight_or_lab(playing):
    gm = playing(None, "")
    pane = gm.window.initiative
    gm.press("I")
    assert gm.window.focus.fight is None
    assert not (pane.start_form.isVisible() or pane.start_button.isVisible())
    gm.click(pane.clock)
    gm.type("2h", "Return")
    assert gm.campaign.settings.clock == 7200
    gm.command("Encounter lab")
    assert "has no [turns]" in gm.message
    with pytest.raises(Refusal, match="turn by turn"):
        scene_match(gm.campaign, gm.window.focus.scene_id)
