"""The fifth edition on a map: who caused a condition, pushes, trolls, and a horde's summary."""

import pytest

from rules.actions.cup import Cup
from tests.helpers import at, dice
from tests.rules.systems.fifth_sheets import creature
from tests.vtt.operations.two_rooms import DOOR, two_rooms
from vtt.operations import corrections, moves, sheets, walls
from vtt.operations.hordes import advance_horde
from vtt.queries.corrections import can_correct, corrected_answers
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import attempt_of


@pytest.fixture
def rooms(tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        yield rooms


def move(rooms, name, cell, **how):
    return moves.move_tokens(rooms.campaign, {rooms.token(name).id: at(*cell)}, **how)


def afflict(rooms, actor, target, condition):
    rooms.act(actor, "area", target, ability="none", condition=condition, damage="0")


def test_fif_9_the_charmed_may_attack_anyone_but_the_charmer(rooms):
    rooms.place(Fighter=(2, 2), Mage=(3, 2), Orc=(2, 3))
    rooms.fight("Fighter", "Mage", "Orc")
    afflict(rooms, "Mage", "Fighter", "charmed")
    rooms.end()
    (objection,) = rooms.objections("Fighter", "attack", "Mage")
    assert objection == "Fighter is charmed by Mage 1, and cannot attack them."
    assert "charmer" in rooms.objections("Fighter", "area", "Mage", damage="1d6")[0]
    assert rooms.objections("Fighter", "attack", "Orc") == []


@pytest.mark.parametrize("monster", ["Orc", "Hell Hound"])
def test_fif_9_a_charmed_horde_spares_its_charmer(rooms, monster):
    rooms.place(**{monster: (2, 2), "Wizard": (3, 2), "Fighter": (5, 2)})
    afflict(rooms, "Wizard", monster, "charmed")
    plan = plan_advance(rooms.campaign, [rooms.token(monster).id])
    advance_horde(rooms.campaign, plan, Cup(max))
    hurt = [each for each in ("Wizard", "Fighter") if rooms.sheet(each).health < 1]
    assert hurt == ["Fighter"]


def test_fif_9_fear_hinders_while_its_source_is_seen_and_keeps_its_bearer_away(rooms):
    def is_hindered():
        notes = attempt_of(rooms.campaign, rooms.call("Orc", "attack", "Rogue")).summaries()
        assert bool(rooms.sheet("Orc").value("check_hindrances")) == ("frightened" in str(notes))
        return "frightened" in str(notes)

    rooms.place(Orc=(5, 1), Cleric=(2, 1), Rogue=(0, 1))
    afflict(rooms, "Cleric", "Orc", "frightened")
    assert is_hindered()
    assert move(rooms, "Orc", (4, 1)) == ["Orc 1 is frightened, and cannot move nearer to Cleric."]
    assert move(rooms, "Orc", (6, 1)) == []
    rooms.change_item("Orc", "powers", 1, range=5, long_range=5)  # so it would have to close in
    assert plan_advance(rooms.campaign, [rooms.token("Orc").id])[0].plan.route is None
    move(rooms, "Orc", (10, DOOR), lifted=True)
    move(rooms, "Cleric", (5, DOOR))
    assert not is_hindered()
    walls.force_door(rooms.campaign, rooms.door.id)
    assert is_hindered()
    rooms.campaign.undo()
    assert not is_hindered()


@pytest.mark.parametrize(
    ("cells", "ends"),
    [
        ({"Fighter": (2, 2), "Orc": (3, 3)}, (4, 4)),
        ({"Fighter": (6, 1), "Orc": (7, 1)}, (7, 1)),
        ({"Fighter": (2, 2), "Orc": (3, 2), "Wolf": (4, 2)}, (3, 2)),
        ({"Fighter": (1, 2), "Orc": (0, 2)}, (0, 2)),
    ],
)
def test_a_shove_pushes_unless_a_wall_a_creature_or_the_edge_is_behind(rooms, cells, ends):
    rooms.place(**cells)
    rooms.act("Fighter", "shove", "Orc", faces=[20, 1], way="push_away")
    assert rooms.token("Orc").at == at(*ends)


def test_thunderwave_pushes_those_who_fail_and_a_correction_takes_that_back(rooms):
    rooms.place(Wizard=(2, 2), Orc=(3, 2), Zombie=(4, 2), Ghoul=(3, 1))
    powers = creature("Wizard", powers=["Thunderwave"]).stored["powers"]
    sheets.save_sheet(rooms.campaign, rooms.sheet("Wizard").with_value("powers", powers))
    rooms.act("Wizard", "area", "Orc", faces=[1, 1, 1, 1, 1], **{"with": "Thunderwave"})
    places = [rooms.token(each).at for each in ("Orc", "Zombie", "Ghoul")]
    assert places[:2] == [at(5, 2), at(6, 2)]
    assert places[2] == at(4, 0)
    entry = rooms.newest_entry
    save = next(each for each in entry.replay.answers if "save" in each.key)
    cup = Cup(known=corrected_answers(entry, {save.key: "20"}))
    corrections.correct_entry(rooms.campaign, entry.id, cup)
    assert [rooms.token(each).at for each in ("Orc", "Zombie")] == [at(3, 2), at(6, 2)]
    move(rooms, "Zombie", (6, 3))
    assert not can_correct(rooms.campaign, rooms.newest_entry)


@pytest.mark.parametrize(("kind", "hp"), [("slashing", 10), ("fire", 0)])
def test_fif_14_a_troll_rises_from_0_unless_it_was_burnt(rooms, kind, hp):
    rooms.place(Fighter=(2, 2), Troll=(4, 2))
    rooms.fight("Fighter", "Troll")
    rooms.act("Fighter", "take", "Troll", amount="200", type=kind)
    assert rooms.conditions("Troll") == ["unconscious"]
    rooms.next()
    assert (rooms.hp("Troll"), rooms.conditions("Troll")) == (hp, ["prone" if hp else "dead"])
    assert rooms.acting == ("Troll" if hp else "Fighter")


def test_frightful_presence_spares_a_friend_unless_that_is_unticked(rooms):
    rooms.place(Fighter=(1, 1), Kobold=(1, 3), **{"Adult Red Dragon": (5, 3)})

    rooms.type("Fighter", max_hp=400)  # or one breath would end the fight

    def struck(**params):
        params["with"] = "Frightful Presence"
        call = rooms.call("Adult Red Dragon", "area", **params)
        return {each.name for each in attempt_of(rooms.campaign, call).victims}

    assert (struck(), struck(spares_allies=False)) == ({"Fighter"}, {"Fighter", "Kobold 1"})
    (plan,) = plan_advance(rooms.campaign, [rooms.token("Adult Red Dragon").id])
    assert ["Frightful Presence"] in [each.choice.params.get("with") for each in plan.acts]


def test_a_horde_s_summary_counts_each_blow_of_a_multiattack(rooms):
    rooms.place(Fighter=(2, 2), Owlbear=(3, 2))
    plan = plan_advance(rooms.campaign, [rooms.token("Owlbear").id])
    (summary,) = advance_horde(rooms.campaign, plan, dice(2, 19, 1, 1))
    assert summary == "Fighter: 1 of 2 attacks hit, for 7. Hit points 49 → 42"


def test_a_save_s_outcome_is_told_once_to_the_gm_and_to_the_players(rooms):
    rooms.place(Goblin=(2, 2))
    rooms.act("Goblin", "save", faces=[3])
    lines = rooms.newest_entry.lines
    assert sum("fails" in each.text for each in lines) == 1
    assert sum("fails" in (each.sum or each.text) for each in lines) == 1
    assert sum("fails" in each.public for each in lines) == 1


@pytest.mark.parametrize(("row", "ends"), [(8, 1), (11, 4)])
def test_a_horde_steps_into_reach_or_normal_range_before_it_throws(rooms, row, ends):
    rooms.place(Orc=(1, row), Fighter=(1, 1))
    rooms.fight("Orc", "Fighter")
    (act,) = rooms.advance("Orc").acts
    assert act.choice.params["with"] == ["Greataxe" if ends == 1 else "Javelin"]
    assert rooms.token("Orc").at == at(1, 1 + ends)
