from random import Random

import pytest

from rules.errors import Refusal
from rules.loading.system_files import load_system, system_text
from rules.loading.trial_run import mistakes_in
from rules.sheets import coins
from rules.sheets.gear import count_of, gear_of, with_found
from tests.helpers import contents, dice, sheet_of
from vtt.exporters.log import whole_log
from vtt.operations import sheets, tokens
from vtt.operations.actions import resolve_action
from vtt.operations.roll_tables import draw_from, save_table
from vtt.operations.treasure import hand_over_typed
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall
from vtt.records.notes import RollTable
from vtt.text.treasure import TreasureReader

POTION = "Potion of healing (2d4+2)"
IN_COPPER = {"platinum": 1000, "gold": 100, "electrum": 50, "silver": 10, "copper": 1}


def give(camp, text, givers=(), takers=(), faces=()):
    ids = ([camp.id(each) for each in names] for names in (givers, takers))
    return hand_over_typed(camp.campaign, *ids, text, dice(*faces))


def test_what_texts_name():
    reader = TreasureReader(load_system("fifth").coins)
    for text, finds in {
        "1,200 GP, 3 torches and a rope.": "1,200 gp|3 × Torches|Rope",
        "12gp 5 silver pieces; one gold coin": "12 gp|5 sp|1 gp",
        "1\xa0200 cp,5 sp": "1,200 cp|5 sp",
        "1800 (1,400) CP · Gold: 7 · Item: Lute": "1,800 cp|7 gp|Lute",
        "A purse with 9 ep": "Purse|9 ep",
        "40 gp in a boot": "40 gp",
        "3 gold rings, a gem worth 50 gp, 50 gp gem": "3 × Gold rings|Gem worth 50 gp|50 gp gem",
        "50 ft of rope, 10-foot pole": "50 ft of rope|10-foot pole",
        "Crossbow, light, Flint and steel": "Crossbow, light|Flint and steel",
        "5 SİLVER; Purse: 3 gp": "5 sp|3 gp",
        "rope, chalk": "Rope|Chalk",
        "Sword +1, Axe + 2": "Sword +1|Axe + 2",
        "Torch x3; Nails (20); 2 × Oil (old, dry)": "3 × Torch|20 × Nails|2 × Oil (old, dry)",
        f"2 {POTION}": f"2 × {POTION}",
        "Ring %%cursed, and 5 gp%%, 0 gp, —": "Ring",
    }.items():
        assert "|".join(map(str, reader.read(text))) == finds
    for text, why in {
        "2.5 gp": "whole",
        "1,5 gp": "whole",
        "-5 gp": "less",
        "x" * 5001: "long",
    }.items():
        with pytest.raises(Refusal, match=why):
            reader.read(text)


def test_a_result_rolls_the_dice_that_count_and_keeps_those_that_describe(camp):
    kept = [
        POTION,
        "Dagger +1 (1d4+1 piercing)",
        "Salve that heals 1d8",
        "Bead (2d6 points of fire damage)",
        "Flame tongue, +2d6 fire",
        "Tonic for 1d4 hit points",
    ]
    rolled = {
        "2d6 gp": "4 gp",
        "1d4 torches": "2 torches",
        "Purse (1d6 gold)": "Purse (2 gold)",
        "Torches (1d4)": "Torches (2)",
        "Goblin (1d4)": "Goblin (2)",
        "Wand (1d6 charges)": "Wand (2 charges)",
        "1d4 Darts (1d4)": "2 Darts (1d4)",
        "A dart: 1d6 damage": "A dart: 2 damage",
    }
    text = "\n".join([*kept, *rolled])
    table = save_table(camp.campaign, RollTable(0, "Loot", text, encounter=True))
    drawn = draw_from(camp.campaign, table.id, dice(*[2] * 9))
    assert drawn.text == ", ".join([*kept, *rolled.values()])


def test_a_potion_is_found_stacked_passed_on_and_drunk(camp):
    camp.set("Bo", hp=0)
    give(camp, f"{POTION}, 1d4 torches, Fire flask (1d4)", takers=["Ada"], faces=[3])
    give(camp, "2 potions of healing, a torch", takers=["Ada"])
    assert camp.gear("Ada") == {POTION: 3, "Torch": 4, "Fire flask (1d4)": 1}
    sheets.give_item(camp.campaign, camp.id("Ada"), "gear", 0, camp.id("Cy"), 1)
    give(camp, "potion of healing", ["Ada"], ["Cy"])
    assert camp.gear("Cy") == {POTION: 2}
    for item, faces, hp in [("Fire flask (1d4)", [4], 0), (POTION, [1, 3], 6)]:
        call = ActionCall("use_gear", camp.id("Ada"), camp.id("Bo"), {"item": item})
        call = call_on_map(camp.campaign, camp.scene, call)
        resolve_action(camp.campaign, camp.scene, call, dice(*faces))
        assert camp.values("Bo", "hp") == [hp]
    assert camp.gear("Ada") == {"Torch": 4}


def test_fif_16_coins_are_split_paid_with_change_and_never_overdrawn(camp):
    party = "Ada", "Bo", "Cy"
    assert (
        give(camp, "100 gp, 4 rations", takers=party)
        == "Ada, Bo and Cy share 100 gp and 4 × Rations"
    )
    assert [camp.of_all(key) for key in ("gold", "silver", "copper")] == [
        [33] * 3,
        [3] * 3,
        [4, 3, 3],
    ]
    assert [camp.gear(each)["Ration"] for each in party] == [2, 1, 1]
    give(camp, "5 sp", ["Bo"])
    assert camp.values("Bo", "gold", "silver", "electrum") == [32, 8, 0]
    give(camp, "3 gp, 3 rations", party)
    assert camp.of_all("gold") == [32, 31, 32]
    before = contents(camp.campaign)
    for text, why in {
        "1 cp, 4 pp": "only 32 gp, 3 sp and 3 cp, and cannot pay",
        "1 gp, 2 rations": "only 1 of",
        "a ratoin": "Did you mean Ration",
        "": "Name some",
    }.items():
        with pytest.raises(Refusal, match=why):
            give(camp, text, ["Cy"], ["Ada"])
    assert contents(camp.campaign) == before
    give(camp, "all", party, ["Bo"])
    assert camp.of_all("gold") == [0, 95, 0]


def test_one_who_both_gives_and_takes_does_not_hand_the_same_thing_over_twice(camp):
    party = "Ada", "Bo", "Cy"
    give(camp, "3 torches", takers=party)
    give(camp, "2 torches", party, ["Ada"])
    assert [camp.gear(each).get("Torch") for each in party] == [3, None, None]
    with pytest.raises(Refusal, match="Ada has only 3 of"):
        give(camp, "4 torches", ["Ada"], party)
    give(camp, "3 torches", ["Ada"], party)
    assert [camp.gear(each).get("Torch") for each in party] == [1, 1, 1]


def test_no_value_is_made_or_lost_in_paying_or_sharing():
    rng = Random(1)
    blank = sheet_of("fifth")

    def value(purse):
        return sum(IN_COPPER[key] * count for key, count in purse.items())

    for _ in range(200):
        purse, price = (
            {key: rng.randrange(9) for key in rng.sample(list(IN_COPPER), n)} for n in (3, 2)
        )
        sheet = coins.with_coins(blank, purse)
        if value(price) > value(purse):
            with pytest.raises(Refusal):
                coins.after_paying(sheet, price)
        else:
            paid = coins.after_paying(sheet, price)
            assert value(coins.coins_of(paid)) == value(purse) - value(price)
            assert min(map(paid.value, IN_COPPER)) >= 0
        shares = [value(each) for each in coins.shares_of(blank.game, purse, rng.randint(1, 7))]
        assert sum(shares) == value(purse)
        assert max(shares) - min(shares) <= 1


def test_a_hidden_body_is_looted_without_being_named(camp):
    camp.place("Ogre")
    camp.set("Ogre 1", gold=7, gear=[{"name": "Key", "text": "To the cellar"}])
    tokens.set_hidden(camp.campaign, [camp.token("Ogre 1")], True)
    give(camp, "All", ["Ogre 1"], ["Bo"])
    assert camp.sheet("Bo").items("gear")[0].value("text") == "To the cellar"
    assert (camp.gear("Ogre 1"), camp.values("Ogre 1", "gold")) == ({}, [0])
    told = whole_log(camp.campaign, secrets=False)
    assert "Bo gets 7 gp and Key" in told
    assert "Ogre" not in told


@pytest.mark.parametrize(
    ("game", "name", "count", "found"),
    [
        ("outbreak", "bullets", None, [("items", "Bullets", 8)]),
        ("outbreak", "Knives", 2, [("items", "Knife", 2)]),
        ("audnd", "Lucky coin", None, [("items", "Lucky coin", 1)]),
        ("biohazard", "Pistols", 2, [("firearms", "Pistol", 1)] * 2),
        ("biohazard", "Flares", 3, [("gear", "Flares", 3)]),
        ("abde", POTION, None, [("gear", POTION, 1)]),
        ("d20", "Sword", None, [("weapons", "Sword", 1)]),
        ("d20", "Daggers", 40, [("weapons", "40 × Daggers", 1)]),
    ],
)
def test_each_game_puts_a_find_where_it_belongs(game, name, count, found):
    items = gear_of(with_found(sheet_of(game), name, count))
    assert [(each.list_key, each.name, count_of(each)) for each in items] == found


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('rests.nap = { label = "Nap", action = "sleep" }', "no action “sleep”"),
        ('rests.nap = { label = "Nap", action = "attack" }', "needs no target"),
        ('rests.nap = { label = "Nap", action = "save", spend = "save" }', "params.count"),
        ('rests.nap = { label = "Nap", action = "save", seconds = "@level" }', "no @level"),
        ('coins.notes.words = ["note"]', "no number field “notes”"),
        ('coins.level.words = ["GP"]', "is a word for"),
        ('experience = { field = "xp", worth = 1 }', "no number field “xp”"),
        ('experience = { field = "level", worth = "@levle" }', "Did you mean @level"),
    ],
)
def test_the_checker_catches_misuse(lines, message):
    (mistake,) = mistakes_in(f"{lines}\n{system_text('d20')}")
    assert message in str(mistake)
