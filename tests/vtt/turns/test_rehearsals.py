"""A horde's odds are worked out ahead of its turn, on another thread."""

from threading import Thread

import pytest

from rules.tactics import repertoire
from rules.tactics.rehearsal import as_if_unused
from tests.rules.systems.fifth_sheets import creature
from tests.vtt.operations.two_rooms import two_rooms
from vtt.queries.hordes import plan_advance, rehearsals_of
from vtt.queries.judgement import rehearsing


@pytest.fixture
def weighed(monkeypatch):
    """The attempts whose odds tactics work out."""
    attempts = []
    real = repertoire.endings_of
    monkeypatch.setattr(
        repertoire, "endings_of", lambda each, keys: attempts.append(each) or real(each, keys)
    )
    return attempts


def test_a_rehearsed_turn_needs_no_more_odds_and_a_stale_rehearsal_gives_way(tmp_path, weighed):
    with two_rooms(tmp_path, "d20") as rooms:
        rooms.place(Fighter=(2, 2), Archer=(0, 3), Brigand=(5, 3))
        campaign, movers = rooms.campaign, [rooms.token("Brigand").id]
        job = rehearsing(campaign, rooms.scene.id, rehearsals_of(campaign, movers))
        thread = Thread(target=job, args=[bool])
        thread.start()
        thread.join()
        assert weighed
        weighed.clear()
        (plan,) = plan_advance(campaign, movers)
        assert (plan.times, weighed) == (1, [])

        rooms.place(Wolf=(6, 6))
        wolf = rehearsals_of(campaign, [rooms.token("Wolf").id])
        stale = rehearsing(campaign, rooms.scene.id, wolf)
        plan_advance(campaign, movers)
        weighed.clear()
        stale(bool)
        assert weighed == []


def test_spending_a_power_leaves_the_sheet_that_odds_go_by():
    dragon = creature("Adult Red Dragon")
    place = [each.name for each in dragon.items("powers")].index("Fire Breath")
    spent = dragon.with_item("powers", place, ready=False)
    stronger = dragon.with_item("powers", place, damage="20d6")
    assert as_if_unused(spent).state == as_if_unused(dragon).state != as_if_unused(stronger).state
