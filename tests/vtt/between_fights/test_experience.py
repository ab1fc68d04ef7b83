import pytest
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.sheets.experience import what_is_due
from tests.helpers import contents
from vtt.exporters.log import whole_log
from vtt.operations import characters, fights, log, settings, sheets, tokens
from vtt.operations.experience import adjust_award
from vtt.queries.experience import award_summary, last_award
from vtt.records.log import LogEntry


def test_fif_16_the_beaten_are_shared_among_those_who_fought_and_can_be_adjusted(camp):
    campaign = camp.campaign
    camp.place("Goblin", 4)
    camp.place("Ogre")
    camp.fight(but=["Cy"])
    for name in ("Goblin 1", "Goblin 2", "Bo"):
        camp.set(name, hp=0)
    sheets.add_condition(campaign, [camp.id("Ogre 1")], "unconscious")
    tokens.delete_tokens(campaign, [camp.token("Goblin 1"), camp.token("Goblin 3")])
    fights.leave_fight(campaign, camp.scene, [camp.id("Goblin 4")], Cup())
    before = contents(campaign)
    camp.end_fight()
    award = last_award(campaign)
    assert (
        award_summary(award) == "275 each, of 550 for 2 Goblins and Ogre 1. Not counted: 2 Goblins."
    )
    assert camp.of_all("experience") == [6775, 275, 0]
    campaign.undo()
    assert contents(campaign) == before
    campaign.redo()

    camp.set("Bo", experience=285)  # for a good deed, which an adjustment leaves alone
    everyone = tuple(foe.id for foe in award.foes)
    adjust_award(campaign, replace(award, counted=everyone, extra=-49))
    assert camp.of_all("experience") == [6800, 310, 0]
    assert [what_is_due(camp.sheet(each)) for each in ("Ada", "Bo")] == ["", "Level 2 is due"]
    assert "Bo: Level 2 is due" in whole_log(campaign, secrets=True)
    adjust_award(campaign, replace(award, heroes=(camp.id("Ada"), camp.id("Cy"))))
    assert camp.of_all("experience") == [6775, 10, 275]
    with pytest.raises(Refusal, match="less than nothing"):
        adjust_award(campaign, replace(award, extra=-551))


def test_a_monster_is_counted_once_and_no_friend_or_bystander_is(camp):
    camp.place("Goblin", 3)
    characters.set_side(camp.campaign, [camp.id("Goblin 2")], "party")
    characters.set_side(camp.campaign, [camp.id("Goblin 3")], "neutral")
    for _ in range(2):
        camp.fight()
        for name in ("Goblin 1", "Goblin 2", "Goblin 3"):
            camp.set(name, hp=0)
        camp.end_fight()
        assert camp.of_all("experience") == [6516, 16, 16]


def test_deleting_every_token_ends_the_fight_with_one_award(camp):
    camp.place("Ogre")
    camp.fight()
    camp.set("Ogre 1", hp=0)
    tokens.delete_tokens(camp.campaign, [each.id for each in camp.campaign.tokens(camp.scene)])
    assert camp.of_all("experience") == [6650, 150, 150]


def test_milestones_give_nothing_and_make_no_level_due(camp):
    settings.set_house_rule(camp.campaign, "milestones", "yes")
    camp.set("Bo", experience=900)
    camp.place("Ogre")
    camp.fight()
    camp.set("Ogre 1", hp=0)
    camp.end_fight()
    assert camp.of_all("experience") == [6500, 900, 0]
    assert (last_award(camp.campaign), what_is_due(camp.sheet("Bo"))) == (None, "")


def test_the_players_read_nothing_of_it_unless_told_and_then_only_their_own_numbers(camp):
    camp.place("Ogre")
    tokens.set_hidden(camp.campaign, [camp.token("Ogre 1")], True)
    camp.fight()
    camp.set("Ogre 1", hp=0)
    camp.end_fight()
    assert "xperience" not in whole_log(camp.campaign, secrets=False)
    entry = next(each for each in camp.campaign.find(LogEntry) if each.title == "Experience")
    log.set_entries_public(camp.campaign, [entry.id], True)
    told = whole_log(camp.campaign, secrets=False)
    assert "Bo: experience 0 → 150" in told
    assert "Ogre" not in told
