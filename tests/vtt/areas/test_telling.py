"""What the log and the players are told of an area."""

from random import Random

import pytest

from rules.actions.cup import Cup
from rules.actions.shapes import Shape
from rules.actions.victims_rolls import rolls_alongside
from rules.actions.waiting import Waiting
from tests.helpers import at, contents, dice, first_key, wall_up
from vtt.board.aiming import lay_shape
from vtt.board.templates import fill_of
from vtt.drawables.players import FateView
from vtt.operations import actions, corrections, lights, tokens
from vtt.operations.fog import paint_all_fog
from vtt.queries.corrections import corrected_answers
from vtt.records.log import LogEntry
from vtt.secrecy.areas import seen_fill
from vtt.secrecy.log import players_entries
from vtt.sight.fog import UNSET
from vtt.views.rolls import last_roll


@pytest.fixture
def fireball(table):
    """The mage's, on the knight and two imps, of whom the second resists."""
    mage = table.place("Mage", 1, 1)
    table.place("Knight", 4, 4)
    table.place("Imp", 5, 4)
    table.place("Imp", 5, 5, resists="yes")
    return table.aimed(mage, "Fireball", 4.6, 4.6)


def newest(table):
    return table.campaign.newest(LogEntry, 1)[0]


def test_it_is_one_entry_with_a_line_for_each_victim_and_one_undo_step(table, fireball):
    before = contents(table.campaign)
    table.cast(fireball, 6, 5, 15, 2, 19)
    assert [line.text for line in newest(table).lines] == [
        "Mage, damage: 2d6 [6, 5] = 11",
        "Knight: d20 [15] + 2 Save = 17 against 13: succeeds · takes 5 damage · hit points 30 → 25",
        "Imp 1: d20 [2] + 2 Save = 4 against 13: fails · takes 11 damage · hit points 10 → 0"
        " · Dead",
        "Imp 2: d20 [19] + 2 Save = 21 against 13: succeeds · takes 2 damage · hit points 10 → 8",
        "Mage: charges 3 → 2",
    ]
    table.campaign.undo()
    assert contents(table.campaign) == before


def test_the_players_card_has_each_one_s_fate_and_none_of_a_monster_s_numbers(table, fireball):
    table.cast(fireball, 6, 5, 15, 2, 19)
    card = last_roll(table.campaign, table.scene.id, str)
    assert card.fates == (
        FateView("Knight", "saves", True, "−5"),
        FateView("Imp 1", "fails", False, "−11", "Dead"),
        FateView("Imp 2", "saves", True, "−2"),
    )
    assert [throw.heading for throw in card.throws] == ["Mage, damage"]
    (told,) = players_entries(table.campaign, [newest(table)])
    assert told.lines[2].text == "Imp 1 rolls 2 · save: failure · takes 11 damage · Dead"


def test_one_victim_s_save_is_corrected_and_the_rest_stands(table, fireball):
    table.cast(fireball, 6, 5, 15, 2, 19)
    entry = newest(table)
    known = corrected_answers(entry, {first_key(fireball.others[0], "save"): "=14"})
    corrections.correct_entry(table.campaign, entry.id, Cup(known=known))
    assert [table.sheet(each).value("hp") for each in fireball.cast] == [30, 25, 5, 8]
    assert table.sheet(fireball.actor).value("charges") == 2


@pytest.mark.parametrize("place", [(4.6, 4.6), (2.6, 8.6)])
def test_the_players_are_told_the_same_with_a_hidden_victim_as_with_none(table, fireball, place):
    def told(*faces):
        table.cast(table.aimed(fireball.actor, "Fireball", *place), *faces)
        (entry,) = players_entries(table.campaign, [newest(table)])
        card = last_roll(table.campaign, table.scene.id, str)
        found = entry.title, entry.lines, card, newest(table).replay.witnessed
        table.campaign.undo()
        return found

    alone = told(6, 5, 15, 2, 19)
    lurker = table.place("Thief", round(place[0]) - 1, round(place[1]))
    tokens.set_hidden(table.campaign, [table.token(lurker).id], True)
    assert lurker in table.aimed(fireball.actor, "Fireball", *place).cast
    assert told(6, 5, 15, 2, 19, 3) == alone


def test_at_the_first_hero_s_save_all_the_heroes_are_asked_and_no_monster(table):
    drake = table.place("Drake", 1, 5)
    for column, name in enumerate(("Imp", "Knight", "Imp", "Thief"), 2):
        table.place(name, column, 5)
    cup = dice(3, 4, 10)
    cup.real = lambda who: who.hero
    with pytest.raises(Waiting) as asked:
        actions.resolve_action(
            table.campaign, table.scene.id, table.aimed(drake, "Breath", 7, 5), cup
        )
    assert [each.who.name for each in rolls_alongside(cup, asked.value.request)] == [
        "Knight",
        "Thief",
    ]
    assert asked.value.words == "Knight and Thief: save"


def test_no_wall_that_the_players_cannot_see_changes_what_they_see_of_a_shape(table):
    campaign, scene, rng = table.campaign, table.scene, Random(1)
    paint_all_fog(campaign, scene.id, UNSET)
    lights.set_sight(campaign, scene.id, True)
    mage = table.token(table.place("Mage", 0, 5))
    wall_up(campaign, scene, (2, 5.3), (2, 5.7))  # a pillar, whose shadow widens to the east
    areas = [
        lay_shape(campaign.board(scene.id), mage, Shape("sphere", 5), at(*cell))
        for cell in ((5.4, 2.4), (6.4, 8.4), (5.2, 5.2))
    ]

    def fills(of):
        return [of(campaign.board(scene.id), each) for each in areas]

    def seen():
        return [seen_fill(campaign, scene.id, each) for each in areas]

    whole, shown = fills(fill_of), seen()
    assert [bool(each.cells) for each in shown] == [True, True, False]
    assert all(set(part.cells) < set(each.cells) for part, each in zip(shown, whole, strict=True))
    for _ in range(5):
        ends = [(rng.uniform(low, low + 1), rng.uniform(5.15, 5.85)) for low in (4, 6.5)]
        wall_up(campaign, scene, *ends)
        assert fills(fill_of)[0] != whole[0]
        assert seen() == shown
        campaign.undo()
