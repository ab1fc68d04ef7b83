"""Finding the library's characters by their fields."""

import pytest

from rules.errors import Refusal
from tests.vtt.stat_blocks import LAMP_WITCH, bestiary
from vtt.importers.stat_blocks.reading import read_pasted
from vtt.media.pictures import unwatched
from vtt.operations import characters, sheets
from vtt.operations.rosters import store_roster
from vtt.queries.characters import library
from vtt.queries.library_search import LibraryIndex
from vtt.queries.library_terms import read_search, with_term
from vtt.session.opening import create_campaign


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    """Drake N has challenge N. The undead are 0 and 5, and Ann is a hero."""
    with create_campaign(tmp_path_factory.mktemp("library") / "c.campaign", "fifth") as campaign:
        text = bestiary(7) + LAMP_WITCH
        store_roster(campaign, read_pasted(text, campaign.game.system, unwatched))
        characters.add_character(campaign, "hero", "Ann")
        yield campaign


def found(campaign, text):
    search = read_search(text, campaign.game.system)
    everyone = LibraryIndex(campaign).found(library(campaign), search)
    return " ".join(each.name.split()[-1] for each in everyone)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("challenge<=2 undead", "0"),
        ("CR ≤ 1", "0 1 Witch"),
        ("cr=1/2", "Witch"),
        ("cr>=0.5 cr<2", "1 Witch"),
        ("size<large", "Ann Witch"),
        ("type:fey drake", "4"),
        ('alignment="chaotic neutral"', "Witch"),
        ("ac<15 xp>10", "Witch"),
        ("powers:fireball", "Witch"),
        ("pack_tactics=no", "Ann Witch"),
        ("cr<3 sort:-cr", "2 1 Witch 0"),
        ("size=medium sort:cr", "Witch Ann"),
        ("witch cr<=", "Witch"),
    ],
)
def test_what_is_found(campaign, text, names):
    assert found(campaign, text) == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chalenge<2", "Did you mean challenge"),
        ("cr<low", "needs a number"),
        ("size=vast", "tiny, small"),
        ("languages>2", "is text"),
        ("s>2", "Type more"),
    ],
)
def test_what_cannot_be_read_is_explained(campaign, text, message):
    with pytest.raises(Refusal, match=message):
        found(campaign, text)


def test_a_chosen_term_takes_the_place_of_one_that_it_contradicts(campaign):
    text = with_term("cr>=1 CR<=9 ooze", campaign.game.system, "challenge", "<=", "3")
    assert text == "cr>=1 ooze challenge<=3"


def test_a_name_comes_before_a_type(tmp_path):
    with create_campaign(tmp_path / "c.campaign", "fifth") as campaign:
        for name in "Bugbear", "Cave Goblin", "Goblin":
            monster = characters.add_character(campaign, "monster", name)
            sheets.type_value(campaign, monster.id, "creature_type", "humanoid (goblinoid)")
        everyone = LibraryIndex(campaign).found(
            library(campaign), read_search("goblin", campaign.game.system)
        )
        assert [each.name for each in everyone] == ["Goblin", "Cave Goblin", "Bugbear"]
