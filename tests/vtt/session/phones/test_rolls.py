"""Rolling, real dice and choices from a phone, with no window."""

import re

import pytest

from rules.actions.cup import Cup
from rules.loading.system_files import shipped_ids, system_text
from tests.helpers import at, contents
from tests.vtt.session.phones.rolling_table import RollingTable
from vtt.operations import characters, moves, scenes, settings, sheets, tokens, turns
from vtt.operations.actions import resolve_action
from vtt.operations.paper_heroes import add_paper_heroes
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, LogEntry
from vtt.secrecy.log import players_entries
from vtt.secrecy.own_sheet import own_sheet
from vtt.session.phones.guest_list import Guest
from vtt.session.phones.questions import GONE
from vtt.session.phones.rolls import PLACING
from vtt.session.players_requests import WAIT
from vtt.views.phones.sheet_rolls import sheet_rolls

DONE = {"value": None}
OWN_ACTIONS = """
[actions.bargain]
label = "Bargain"
steps = [
  { do = "choose", name = "way", label = "Tone", options = ["Kind", "Hard"] },
  { do = "choose", name = "mood", by = "gm", options = ["Warm", "Cold"] },
  { do = "choose", name = "extra", wait = false, options = ["Bribe"] },
  { do = "choose", name = "twist", by = "gm", wait = false, options = ["Ambush"] },
]
"""


@pytest.fixture
def table_of(tmp_path):
    tables = []

    def make(game="fifth", heroes=("Fighter", "Wizard"), monster="Goblin"):
        tables.append(RollingTable(tmp_path / f"{len(tables)}.campaign", game, heroes, monster))
        return tables[-1]

    yield make
    for table in tables:
        table.campaign.close()


@pytest.mark.parametrize("game", shipped_ids())
def test_in_each_game_the_sheet_is_rolled_as_its_form_says_and_undone(table_of, game):
    table = table_of(game, (), "")
    campaign = table.campaign
    if campaign.game.system.has_turns:
        table.fight()
        while not campaign.fight(table.scene.id).turns.acts(table.hero):
            turns.next_turn(campaign, table.scene.id, Cup())
    campaign.look_at(scenes.add_blank_scene(campaign).id)
    before = contents(campaign)
    refs = {each.ref.action: each.ref for each in sheet_rolls(own_sheet(campaign, table.hero))}
    aimed = 0
    for ref in refs.values():
        form = table.ask("PrepareRoll", action=ref.action, params=ref.params).get("value")
        if form is None:
            continue
        foe = form["targets"][0]["name"] if form["needs_target"] else ""
        form = table.form(ref.action, ref.params, foe)
        assert not (foe and form["chance"])
        reply = table.roll(ref.action, ref.params, foe)
        if form["objections"]:
            assert reply == {"problem": " ".join(form["objections"])}
        elif question := table.part("question"):
            assert table.ask("DropRoll", question=question["number"]) == DONE
        elif reply == DONE:
            entry = table.last_entry
            assert (entry.scene_id, table.part("result") is None) == (table.scene.id, False)
            aimed += bool(foe)
            campaign.undo()
            assert table.part("result") is None
        assert contents(campaign) == before
    assert aimed


def test_a_player_may_not_do_what_the_gm_could_overrule(table_of):
    table = table_of()
    table.fight()
    wizard = table.heroes[1]
    assert table.roll("attack", at="Goblin 2") == {"problem": "Goblin 2 is out of reach."}
    assert table.roll("attack", at="Goblin 3")["problem"].startswith("A wall is between")
    assert table.roll("attack", at="Goblin 1", hero=wizard) == {
        "problem": "It is not Wizard’s turn."
    }
    assert table.roll("area", {"with": "Fireball"}, hero=wizard) == {"problem": PLACING}
    assert "problem" in table.ask("MakeRoll", action="area", params={"with": "Fireball"})
    assert "problem" in table.ask("MakeRoll", action="attack", params={}, values={"with": "Wand"})

    stale = table.form("attack", at="Goblin 1")["target"]
    goblin = table.campaign.token_of(table.horde[0], table.scene.id)
    moves.move_tokens(table.campaign, {goblin.id: at(3, 3)})
    reply = table.ask("MakeRoll", action="attack", params={}, target=stale)
    assert reply == {"problem": "They are no longer there"}
    assert table.roll("attack", at="Goblin 1") == DONE
    assert table.last_entry.lines[-1].text == "From Fighter’s phone"
    assert table.roll("dash") == {"problem": "Fighter has no action left this turn."}

    table.presenter.set_blackout(True)
    assert [each["name"] for each in table.form("attack")["targets"]] == ["Wizard"]
    assert table.told_gm == []


def test_a_reason_that_the_players_cannot_know_goes_to_the_gm(table_of):
    table = table_of()
    sheets.add_condition(table.campaign, [table.hero], "stunned", secret=True)
    assert table.form("attack", at="Goblin 1")["objections"] == []
    assert table.roll("attack", at="Goblin 1") == {"problem": WAIT}
    assert "stunned" in table.told_gm[0]


def test_a_free_roll_is_public_in_spite_of_the_gms_switch_and_reads_no_sheet(table_of):
    table = table_of()
    table.campaign.roll_in_secret(True)
    assert table.ask("RollFreely", text="2d1 + 3") == DONE
    assert (table.part("result")["verdict"], table.last_entry.title) == ("5", "Fighter: 5")
    assert table.roll("check") == DONE
    assert table.last_entry.public
    entry = table.last_entry
    for text in ("d20 + @hp", "101d6", "(d100)d6", "7", "", "d0", "<b>", "d6 +"):
        assert table.ask("RollFreely", text=text)["problem"] != WAIT
    assert table.last_entry == entry
    assert table.part("result", table.heroes[1]) is None


def test_real_dice_are_asked_of_the_phone_and_hold_up_nobody(table_of):
    table = table_of(monster="Ogre")
    wizard = table.heroes[1]
    settings.set_real_dice(table.campaign, "heroes")
    before = contents(table.campaign)
    table.roll("attack", at="Ogre 1")
    first = table.part("question")
    assert (first["dice"], first["can_drop"], table.part("question", wizard)) == ([20], True, None)
    theirs = table.ask("SendFaces", wizard, question=first["number"], faces=[[20, 20]])
    assert theirs == {"problem": GONE}
    assert table.roll("check") == {"problem": "Your last roll is not finished"}
    assert table.throw(21) == {"problem": "That die cannot show 21"}

    table.ask("RollFreely", wizard, text="d6!")
    assert table.throw(6, hero=wizard) == {"value": {"more": 6}}
    assert table.ask("SendFaces", wizard, question=1, faces=[[6, 6], [6, 2]]) == DONE
    assert table.part("result", wizard)["verdict"] == "8"

    assert table.throw(15) == DONE
    again = table.ask("SendFaces", question=first["number"], faces=[[8, 8]])
    assert again == {"problem": GONE}
    assert "problem" in table.ask("DropRoll", question=table.part("question")["number"])
    assert table.throw(4) == DONE
    assert (table.part("result")["verdict"], table.part("question")) == ("Hit, for 8", None)
    table.campaign.undo()
    assert contents(table.campaign) == before

    table.roll("check")
    table.guest_list.set_allowed("dice", False)
    assert (table.part("question"), table.part("waits_for_gm")) == (None, True)


def test_a_hero_on_paper_calls_a_total(table_of):
    table = table_of()
    (hero,) = add_paper_heroes(table.campaign, [("Pia", {})])
    table.guest_list.admit("pia", Guest("Pia", hero.id))
    assert table.form("check", hero=hero.id)["chance"] == ""
    table.roll("check", hero=hero.id)
    question = table.part("question", hero.id)
    assert (question["asks"], question["naturals"]) == ("total", [1, 20])
    assert "problem" in table.ask("SendTotal", hero.id, question=1)
    assert table.ask("SendTotal", hero.id, question=1, total=31) == DONE
    result = table.part("result", hero.id)
    assert (result["verdict"], result["lines"]) == ("", ["Called: 31"])


def test_twin_campaigns_give_the_same_replies(table_of):
    def all_that_is_sent(has_secrets):
        table = table_of(monster="Ogre")
        campaign = table.campaign
        settings.set_real_dice(campaign, "heroes")
        characters.set_alias(campaign, table.horde, "Brute")
        if has_secrets:
            lurker = tokens.place_character(campaign, table.scene.id, table.kind, at(20, 20))
            tokens.set_hidden(campaign, [lurker.id], True)
            moves.move_tokens(campaign, {lurker.id: at(1, 2)})
            sheets.add_condition(campaign, [table.hero], "blessed", secret=True)
            sheets.type_value(campaign, table.horde[0], "armour_class", "9")
            powers = [dict(each.stored) for each in campaign.sheet(table.hero).items("powers")]
            powers[0]["name"] += " %%of doom%%"
            hidden = powers[0] | {"name": "%%Dagger of doom%%"}
            sheets.set_list(campaign, table.hero, "powers", [hidden, *powers])
            campaign.roll_in_secret(True)
        sent = [table.form("save"), table.form("attack"), table.form("grapple", at="Brute 1")]
        sent += [table.roll("attack", at="Brute 2"), table.roll("attack", at="Brute 1")]
        for faces in ([21], [18], [9], [3]):
            sent += [table.part("question"), table.throw(*faces), table.part("waits_for_gm")]
        sent += [table.part("result"), table.roll("save"), table.part("question"), table.throw(1)]
        return [*sent, table.part("result"), table.part("offer")], campaign.newest(LogEntry, 2)

    plain, _ = all_that_is_sent(False)
    sent, (save, attack) = all_that_is_sent(True)
    assert sent == plain
    assert sent[-6]["verdict"] == "Hit, for 7"
    assert "Ogre" not in str(sent)
    assert [line.by for line in attack.lines if line.by] == ["table", "program", "table"]
    assert [die.sides for die in save.lines[0].dice] == [20, 4]


def test_luck_is_offered_only_to_its_owner_while_it_can_be_taken(table_of):
    table = table_of("abde", (), "")
    campaign = table.campaign
    settings.set_real_dice(campaign, "heroes")

    def fail():
        table.roll("check")
        table.throw(*[each - 1 for each in table.part("question")["dice"]])
        return table.part("offer")

    points = campaign.sheet(table.hero).value("hero_points")
    offer = fail()
    assert offer["options"] == ["Use Knight’s luck: success"]
    assert table.part("offer", table.heroes[1]) is None
    assert "problem" in table.ask("TakeOffer", table.heroes[1], offer=offer["number"], option=0)
    assert table.ask("TakeOffer", offer=offer["number"], option=0) == DONE
    assert (table.part("result")["verdict"], table.part("offer")) == ("Success", None)
    assert campaign.sheet(table.hero).value("hero_points") == points - 1
    campaign.undo()
    assert campaign.sheet(table.hero).value("hero_points") == points

    later = fail()
    assert "problem" in table.ask("TakeOffer", offer=offer["number"], option=0)
    sheets.type_value(campaign, table.hero, "hero_points", "1")
    assert table.part("offer") is None
    assert "problem" in table.ask("TakeOffer", offer=later["number"], option=0)

    campaign.roll_in_secret(True)
    call = call_on_map(campaign, table.scene.id, ActionCall("check", table.hero))
    resolve_action(campaign, table.scene.id, call, Cup(lambda faces: faces[-2]))
    assert table.last_entry.replay.answers[-1].options
    assert table.part("offer") is None


def test_an_offer_that_only_a_secret_brings_is_the_gms(table_of, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(
        system_text("d20") + '[conditions.fated]\nlabel = "Fated"\n[actions.pray]\nlabel = "Pray"\n'
        'steps = [{ do = "choose", name = "gift", wait = false, options = '
        '["Hope", { text = "Fate", when = "@actor.fated" }] }]',
        encoding="utf-8",
    )
    table = table_of(str(path), (), "")
    sheets.add_condition(table.campaign, [table.hero], "fated", secret=True)
    table.roll("pray")
    assert table.last_entry.replay.answers[0].options == ("Hope", "Fate")
    assert table.part("offer")["options"] == ["Hope"]


def test_a_choice_is_the_players_unless_the_game_gives_it_to_the_gm(table_of, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(system_text("d20") + OWN_ACTIONS, encoding="utf-8")
    table = table_of(str(path), (), "")
    table.roll("bargain")
    assert table.part("question")["options"] == ["Kind", "Hard"]
    assert table.ask("SendChoice", question=1, option=2) == {"problem": GONE}
    assert table.ask("SendChoice", question=1, option=1) == DONE
    assert (table.part("question"), table.part("waits_for_gm")) == (None, True)

    table.dice.jobs.next_for_gm().take_sent(table.hero, "Cold")
    assert [each.text for each in table.last_entry.replay.answers] == ["Hard", "Cold", "", ""]
    assert table.part("offer")["options"] == ["Bribe"]


def test_no_option_tells_of_a_secret_item(table_of, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(
        system_text("d20") + '[actions.oil]\nlabel = "Oil"\nsteps = [\n'
        '{ do = "choose", name = "first", of = "@actor.weapons" },\n'
        '{ do = "choose", name = "second", of = "@actor.weapons", wait = false }]',
        encoding="utf-8",
    )
    table = table_of(str(path), (), "")
    names = "%%Cursed knife%%", "Sword %%of doom%%", "Axe"
    sheets.set_list(table.campaign, table.hero, "weapons", [{"name": each} for each in names])
    table.roll("oil")
    assert table.part("question")["options"] == ["Sword", "Axe"]
    assert table.ask("SendChoice", question=1, option=0) == DONE
    assert table.last_entry.replay.answers[0].text == "Sword %%of doom%%"
    assert table.part("offer")["options"] == ["Sword", "Axe"]


def controls(form):
    return {each["key"]: each for each in form["params"]}


def test_a_parameter_that_is_the_gms_is_neither_shown_nor_taken(table_of):
    table = table_of()
    assert "dc" not in controls(table.form("check"))
    assert table.roll("check", dc="1") == DONE
    assert "dc" not in table.last_entry.replay.deed.params
    for action in ("long_rest", "short_rest", "hide"):
        assert "problem" in table.ask("MakeRoll", action=action, params={})

    table = table_of("audnd", (), "")
    assert "waive" not in controls(table.form("learn"))
    assert controls(table.form("attack"))["weapon"]["is_main"]


@pytest.mark.parametrize(("game", "action"), [("fifth", "save"), ("d20", "save"), ("ava", "check")])
def test_a_roll_with_no_difficulty_from_the_gm_has_a_total_and_no_verdict(table_of, game, action):
    table = table_of(game, (), "")
    settings.set_real_dice(table.campaign, "heroes")
    assert table.form(action)["chance"] == ""
    results = []
    for face in (2, 19):
        table.roll(action, modifier="3")
        table.throw(face)
        result = table.part("result")
        (told,) = players_entries(table.campaign, [table.last_entry])
        lines = *told.lines, *table.last_entry.lines
        words = [result["throws"][0]["sum"], *(line.text for line in lines)]
        assert not re.search("≥|against|succe|fail|saves|passes", " ".join(words), re.IGNORECASE)
        results.append(int(words[0].split()[-1]))
        assert (result["verdict"], result["tone"], result["lines"]) == ("", "plain", [])
        assert "Set by the player: Modifier: 3" in [line.text for line in table.last_entry.lines]
    assert results[1] - results[0] == 17


def test_a_roll_that_needs_no_difficulty_has_its_verdict_once(table_of):
    table = table_of("ava", (), "")
    table.roll("check", at=table.form("check")["targets"][0]["name"])
    assert table.part("result")["verdict"] in ("Success", "Failure")
    table = table_of()
    table.roll("attack", at="Goblin 1", roll="normal")
    result = table.part("result")
    assert result["verdict"] not in ("", *result["lines"])
    assert "Set by" not in str(table.last_entry.lines)


def test_healing_opens_on_its_own_hero_with_the_party_next(table_of):
    table = table_of(heroes=("Fighter", "Cleric"))
    form = table.form("heal", hero=table.heroes[1])
    own, friend = form["targets"][:2]
    assert (own["name"], friend["name"], form["target"]) == ("Cleric", "Fighter", own["key"])
