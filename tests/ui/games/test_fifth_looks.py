"""What the window shows of imported monsters, and of heroes on paper."""

import json

from msgspec.structs import replace
from PySide6.QtWidgets import QPushButton

from tests.ui.games.fifth_table import fight_of
from tests.vtt.stat_blocks import DITCH_REEVE
from ui.features.imports.report import ImportReport
from ui.features.opportunities.offer_bar import OfferBar
from ui.features.sheet.actions import ActionsPart
from ui.kit.widgets import Label
from ui.render.token_art import draw_face
from vtt.operations import sheets
from vtt.queries.library_search import summary_of
from vtt.records.characters import Character
from vtt.views.gm import GmViewBuilder
from vtt.views.looks import Looks


def test_monsters_wear_their_type_and_keep_what_is_text_only(start, tmp_path):
    cast = ("Fighter", (2, 2)), ("Wolf", (4, 2)), ("Orc", (5, 2)), ("Zombie", (6, 2))
    gm = fight_of(start, tmp_path, *cast)
    builder = GmViewBuilder(gm.campaign)
    looks = [builder.look(gm.id(name)) for name in ("Wolf 1", "Orc 1", "Zombie 1")]
    assert [each.emblem for each in looks] == ["paw", "sword-cross", ""]
    paw, swords, skull = (draw_face(each, 40, False) for each in looks)
    assert paw != swords != skull != paw
    wolf = gm.campaign.get(Character, gm.id("Wolf 1"))
    assert Looks(builder).look(wolf.id).emblem == "paw"
    for alias, emblem in (("Grandmother", ""), ("Bandit", "sword-cross")):
        with gm.campaign.step("Disguise") as edit:
            edit.put(replace(wolf, alias=alias))
        assert Looks(builder).look(wolf.id).emblem == emblem

    habits = [f"Odd Habit {letter}{other}" for letter in "ABCDE" for other in "abcdef"]
    records = [
        DITCH_REEVE | {"Name": f"Reeve {place}", "Traits": [{"Name": name, "Content": "It hums."}]}
        for place, name in enumerate(habits)
    ]
    (path := tmp_path / "reeves.json").write_text(json.dumps(records))
    gm.drop_files(path)
    report = gm.window.findChild(ImportReport)
    said = " ".join(each.text() for each in report.findChildren(Label))
    assert all(each in said for each in habits)
    report.close()
    (reeve,) = gm.campaign.find(Character, name="Reeve 29")
    assert "Text only: Odd Habit Ef" in gm.campaign.sheet(reeve.id).value("by_hand")
    gm.window.library.search.setText('by_hand:"habit ef"')
    shelf = gm.window.library.shelf
    assert [shelf.item(row).text() for row in range(shelf.count())] == ["Reeve 29"]


def test_a_hero_on_paper_gets_no_odds_and_a_dragon_one_row_of_offers(start, tmp_path):
    cast = ("Fighter", (3, 5)), ("Cleric", (7, 5)), ("Adult Red Dragon", (5, 5))
    gm = fight_of(start, tmp_path, *cast)
    fighter = gm.id("Fighter")

    def shows_odds():
        gm.click((3, 5))
        gm.hover((5, 5))
        gm.press("T")
        gm.settle()
        parts = gm.window.findChildren(ActionsPart)
        texts = [each.text() for part in parts for each in part.findChildren(QPushButton)]
        gm.press("Escape")
        return any("%" in each for each in texts)

    assert (shows_odds(), summary_of(gm.campaign.sheet(fighter))) == (True, "Level 5")
    sheets.type_value(gm.campaign, fighter, "on_paper", "yes")
    assert (shows_odds(), summary_of(gm.campaign.sheet(fighter))) == (False, "On paper · AC 19")

    # The stunned cleric's turn passes by itself, so two turns end at once.
    sheets.add_condition(gm.campaign, [gm.id("Cleric")], "stunned")
    gm.press("N")
    bar = gm.window.findChild(OfferBar)
    headings = [each.text() for each in bar.findChildren(Label) if each.isVisible()]
    assert sum("legendary left" in each for each in headings) == 1
