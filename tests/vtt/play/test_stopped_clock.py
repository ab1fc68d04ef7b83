"""What can happen while the clock has stopped for luck, in the middle of an ABDE rest."""

import pytest

from tests.helpers import dice
from vtt.operations import timers

DAY = 86_400


@pytest.fixture
def rooms(rooms_of):
    """The poisoned Knight has begun ten days of rest, and failed his first Health test."""
    rooms = rooms_of("abde")
    rooms.knight = rooms.place("Knight", 2, 2, hp=20)
    rooms.act("afflict", rooms.knight, kind="poison")
    rooms.act("rest", rooms.knight, days=10, faces=(1, 20))
    assert (rooms.campaign.settings.clock, "resting" in rooms.conditions(rooms.knight)) == (
        60,
        True,
    )
    return rooms


def test_another_who_rests_meanwhile_shares_the_same_days(rooms):
    rooms.act("rest", rooms.place("Duellist", 3, 2), days=10, faces=(1, 1))
    timers.go_on(rooms.campaign, rooms.scene.id, dice(1, 1))
    assert rooms.campaign.settings.clock == 10 * DAY + 60


@pytest.mark.parametrize("how", ["stop", "fight"])
def test_stopping_there_or_an_ambush_ends_the_rest(rooms, how):
    goblin = rooms.place("Goblin", 5, 5)
    if how == "stop":
        timers.drop_wait(rooms.campaign)
    else:
        rooms.fight(goblin, rooms.knight)
        assert rooms.objections("rest", rooms.knight) == ["Knight is in a fight."]
    assert (rooms.campaign.settings.wait, rooms.conditions(rooms.knight)) == (0, {"poisoned"})
