"""What is typed on a card, at a prompt or after --dice goes where it is meant."""

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from tests.helpers import at, log_text, reveal
from tests.rules.games import D20_TEXTS, result, roll, small_game
from vtt.operations import characters, sheets, tokens
from vtt.operations.scenes import add_blank_scene
from vtt.session.opening import create_campaign

DAY = 86_400


@pytest.fixture
def duel(start, tmp_path):
    """Opens a game from its text, with Aria beside Ogre 1."""

    def open_game(text, hero_values=(), monster_values=()):
        (tmp_path / "system.toml").write_text(text, encoding="utf-8")
        with create_campaign(tmp_path / "duel.campaign", str(tmp_path)) as campaign:
            scene = add_blank_scene(campaign)
            reveal(campaign, scene, (0, 0), (1000, 1000))
            campaign.bookmarks.keep_camera(scene.id, [0, 0, 1500, 1400])
            cast = [("monster", "Ogre", 2, monster_values), ("hero", "Aria", 1, hero_values)]
            for role, name, column, values in cast:
                character = characters.add_character(campaign, role, name)
                for key, value in dict(values).items():
                    sheets.type_value(campaign, character.id, key, value)
                tokens.place_character(campaign, scene.id, character.id, at(column, 1))
        gm = start(campaign.path)
        gm.click((1, 1))
        return gm

    return open_game


def shown(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


def open_card(gm, label):
    buttons = gm.window.sheet.pages.findChildren(type(gm.card.roll_button))
    button = next(each for each in buttons if each.text() == label)
    gm.window.sheet.pages.currentWidget().ensureWidgetVisible(button)
    gm.click(button)


@pytest.mark.parametrize("text", D20_TEXTS.values(), ids=D20_TEXTS)
def test_totals_are_called_at_the_prompt_and_in_a_correction(duel, text):
    armed = {"strength": "20", "weapons": "sword"}
    gm = duel(text, armed, {"armour_class": "13", "max_hp": "40"})
    gm.command("players roll real")
    gm.act((2, 1))
    assert "Aria, attack: d20 + 5 Str bonus + 2 Training" in shown(gm.card)
    gm.throw("=12")
    assert log_text(gm.campaign).endswith("12 misses")

    gm.act((2, 1), "=23")
    gm.type("=22")
    assert gm.card.prompt.echo.text() == "d8 + 5 Str bonus = 22 (beyond the dice)"
    gm.press("Return")
    assert gm.sheet("Ogre 1").value("hp") == 18

    gm.press("E")
    QApplication.focusWidget().selectAll()
    gm.type("=12", "Return")
    assert log_text(gm.campaign).endswith("12 misses")
    assert gm.sheet("Ogre 1").value("hp") == 40


def test_a_total_is_not_offered_where_it_cannot_be_known(duel):
    gm = duel(small_game(roll("a", "d20"), roll("b", "d4"), result("damage", "@a + @b")))
    gm.command("players roll real")
    gm.act((2, 1))
    assert gm.card.prompt.echo.text().startswith("The dice alone")
    gm.throw("=12")
    assert gm.card.prompt.echo.text().startswith("Type the dice")
    assert gm.card.prompt.waiting.request.label == "a"


def test_the_tray_takes_a_total_beyond_its_dice(gm):
    gm.press("D")
    gm.type("d20+7", "Ctrl+Return")
    gm.throw("=31")
    assert log_text(gm.campaign) == "d20+7: 31\nd20 + 7 = 31 (beyond the dice)"


def test_a_typed_die_is_not_taken_as_a_dice_parameter(duel):
    allies = 'params.allies = { label = "Allies", type = "dice", default = "0" }'
    gm = duel(small_game(roll("damage", "max(d8, @allies)"), keys=allies))
    gm.act((2, 1))
    assert "A typed number is the real die." in shown(gm.card)
    gm.throw(8)
    assert "damage: d8 [8]\n8 damage" in log_text(gm.campaign)


def test_a_total_on_a_card_with_an_amount_goes_to_the_dice(table_of):
    gm = table_of("freeform", Foe=[(2, 1)], Adventurer=[(1, 1)])
    gm.act((2, 1), "=9")
    assert "d8 = 9 (beyond the dice)" in log_text(gm.campaign)


@pytest.mark.parametrize("real_dice", ["program rolls for all", "players roll real"])
def test_a_typed_amount_is_awarded_and_fallen(table_of, real_dice):
    gm = table_of("abde", Knight=[(1, 1)])
    gm.command(real_dice)
    open_card(gm, "Fall")
    assert "A typed number goes to “Height, m”." in shown(gm.card)
    gm.throw(3)
    if gm.card.prompt.waiting:
        gm.throw(13, "1 1")
    assert log_text(gm.campaign).startswith("Knight falls 3 m")
    before = gm.sheet("Knight").value("hero_points")
    gm.tab(gm.window.sheet.tabs, "Hero")
    gm.from_sheet("Award", 105)
    assert gm.sheet("Knight").value("hero_points") == before + 105


def test_a_number_typed_over_a_catalogue_is_the_amount(table_of):
    gm = table_of("abde")
    gm.push("+ Hero")
    gm.tab(gm.window.sheet.tabs, "Skills")
    gm.from_sheet("Starting skills", 15)
    assert gm.sheet("New hero").value("etw") == 185


def test_two_heroes_who_rest_a_day_each_move_the_clock_one_day(table_of):
    gm = table_of("abde", Knight=[(1, 1)], Ranger=[(3, 1)])
    for cell in (1, 1), (3, 1):
        gm.click(cell)
        open_card(gm, "Rest")
        gm.press("Return")
    assert log_text(gm.campaign).startswith("Ranger rests")
    assert gm.campaign.settings.clock == DAY


def test_the_command_line_takes_totals_among_its_dice(vtt):
    attack = "act d20 attack actor.strength=20 actor.weapons=sword target.armour_class=13 --json"
    assert not vtt(attack, "--dice", "=12")["success"]
    assert vtt(attack, "--dice", "=20,3")["damage"] == 8
    assert vtt(attack, "--dice", "13,=22")["damage"] == 22
    assert vtt("roll d20+7 --json --dice =12")["total"] == 12
