"""A die that a secret adds to a roll is neither shown to the players, nor asked of them."""

import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from tests.helpers import dice
from tests.vtt.operations.two_rooms import two_rooms
from vtt.exporters.log import whole_log
from vtt.operations import actions, tokens
from vtt.queries.situations import calls_on_each
from vtt.records.log import ActionCall

SPELL = {"ability": "dexterity", "dc": "10", "shape": "none"}


@pytest.fixture
def rooms(tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        rooms.place(Rogue=(1, 2), Ogre=(2, 2), Orc=(2, 3))
        yield rooms


def last_told(rooms):
    return whole_log(rooms.campaign, secrets=False).split("\n\n")[-1].splitlines()


def cast_at_both(rooms, *faces):
    call = ActionCall("area", rooms.ids["Rogue"], rooms.ids["Ogre"], SPELL)
    (call,) = calls_on_each(rooms.campaign, rooms.scene.id, call, [rooms.ids["Orc"]])
    actions.resolve_action(rooms.campaign, rooms.scene.id, call, dice(*faces))
    return last_told(rooms)[1:]


@pytest.mark.parametrize(
    ("secret", "faces", "told"),
    [
        ("dodging", (5, 17), "- Ogre rolls 17 · saves"),
        ("restrained", (5, 17), "- Ogre rolls 5 · fails the save"),
        ("blessed", (17, 3), "- Ogre rolls 17 · saves"),
        ("blessed", (9, 3), "- Ogre saves"),  # by that die alone
    ],
)
def test_a_save_is_told_truly_and_without_the_secret_die(rooms, secret, faces, told):
    rooms.mark("Ogre", secret, secret=True)
    assert cast_at_both(rooms, *faces, 2) == [told, "- Orc rolls 2 · fails the save"]


def test_an_advantage_that_all_know_of_is_shown_beside_a_secret_blessing(rooms):
    tokens.set_hidden(rooms.campaign, [rooms.token("Orc").id], True)
    rooms.mark("Ogre", "dodging")
    rooms.mark("Ogre", "blessed", secret=True)
    assert cast_at_both(rooms, 5, 17, 3, 2) == ["- Ogre rolls 5, 17 · saves"]


def test_an_attack_at_a_secret_disadvantage_reads_as_a_plain_one(rooms):
    rooms.act("Rogue", "attack", "Ogre", [2])
    plain = last_told(rooms)
    rooms.mark("Ogre", "dodging", secret=True)
    rooms.act("Rogue", "attack", "Ogre", [19, 2])
    assert last_told(rooms) == plain


def test_a_hit_that_a_secret_blessing_brings_is_told_without_its_die(rooms):
    rooms.mark("Rogue", "blessed", secret=True)
    assert rooms.act("Rogue", "attack", "Ogre", [2, 4, 1]).success
    told = " ".join(last_told(rooms))
    assert "hits" in told and "bless" not in told.casefold()


def test_a_called_attack_has_its_verdict_though_a_secret_is_in_it(rooms):
    rooms.type("Rogue", on_paper="yes")
    rooms.mark("Ogre", "deafened", secret=True)
    cup = Cup(asks_choices=True)
    call = rooms.call("Rogue", "attack", "Ogre")
    with pytest.raises(Waiting) as raised:
        actions.resolve_action(rooms.campaign, rooms.scene.id, call, cup)
    cup.tell(raised.value, "9")
    cup.rewind()
    actions.resolve_action(rooms.campaign, rooms.scene.id, call, cup)
    assert rooms.newest_entry.replay.witnessed.verdict == "Miss"


@pytest.mark.parametrize("on_paper", [False, True])
def test_a_hero_is_asked_for_the_same_rolls_with_a_secret_disadvantage(rooms, on_paper):
    def asked(*answers):
        cup, words = Cup(real=lambda who: not on_paper, asks_choices=True), []
        for answer in answers:
            with pytest.raises(Waiting) as raised:
                actions.resolve_action(rooms.campaign, rooms.scene.id, call, cup)
            words.append(raised.value.words)
            cup.tell(raised.value, answer)
            cup.rewind()
        return words

    rooms.type("Rogue", on_paper="yes" if on_paper else "no")
    call = rooms.call("Rogue", "attack", "Ogre")
    plain = asked("15", "")
    rooms.mark("Ogre", "dodging", secret=True)
    assert asked("15" if on_paper else "18 15", "") == plain
