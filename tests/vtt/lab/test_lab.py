from dataclasses import replace
from functools import cache

import pytest

from rules.errors import Cancelled, Refusal
from rules.loading.system_files import system_text
from tests.helpers import at, ready_match
from vtt.lab.match import Fighter, Match, open_board
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import Lab, play
from vtt.records.characters import Token


def duel(ours, theirs, game="freeform"):
    party = Fighter("A", False, ours, (), Token(1, 0, 2, *at(5, 5)))
    enemy = Fighter("B", False, theirs, (), Token(3, 0, 4, *at(6, 5)))
    return Match(system_text(game), {}, (party,), (enemy,), open_board(20, 20))


def played(match, runs, seed=0):
    return play(PreparedMatch(match), seed, range(runs))


def agrees(tally, chance):
    return abs(tally.share("party") - chance) < 3.5 * (chance * (1 - chance) / tally.runs) ** 0.5


def test_a_duel_agrees_with_the_exact_value():
    @cache
    def wins(striker, struck, die, other):
        lefts = (struck - face for face in range(1, die + 1))
        return sum(1 if left <= 0 else 1 - wins(left, striker, other, die) for left in lefts) / die

    ours = {"max_hp": 9, "attack": "d8", "initiative": "2"}
    theirs = {"max_hp": 14, "attack": "d6", "initiative": "1"}
    tally = played(duel(ours, theirs), 3000)
    assert agrees(tally, wins(9, 14, 8, 6))
    assert not agrees(tally, 1 - wins(14, 9, 6, 8))  # as it would be in the other order
    assert tally.downs[0] == tally.wins["enemy"]


@pytest.mark.parametrize("game", ["ava", "d20", "pool", "freeform"])
def test_a_mirror_match_is_even(game):
    assert agrees(played(duel({}, {}, game), 600), 0.5)


def test_a_stalemate_is_a_draw():
    assert played(duel({"attack": "0"}, {"attack": "0"}), 3).wins == {"draw": 3}


@pytest.mark.parametrize(
    ("game", "monster", "shoots"),
    [
        ("ava", "Cutthroat", False),
        ("biohazard", "Walker", True),
        ("outbreak", "Shambler", True),
        ("audnd", "Zombie", True),
        ("abde", "Goblin", False),
        ("d20", "Brigand", True),
    ],
)
def test_every_game_is_fought_out_and_repeats_by_seed(tmp_path, game, monster, shoots):
    match = ready_match(tmp_path, game, monster)
    tally = played(match, 4)
    assert (tally.runs, tally.wins["draw"]) == (4, 0)
    assert tally.ammunition.total() > 0 or not shoots
    assert played(match, 4) == tally != played(match, 4, seed=1)


def test_workers_give_what_one_process_does_and_find_a_number_of_enemies():
    match = duel({"max_hp": 60}, {"max_hp": 4})
    with Lab() as lab:
        *_, tally = lab.run(match, 170, 5)
        tried = {count: each.share("party") for count, each in lab.balance(match, 0.5, 60, 0)}
    assert tally == played(match, 170, 5)
    most = max(count for count, share in tried.items() if share >= 0.5)
    assert most > 1
    assert tried[most + 1] < 0.5


def test_it_can_be_cancelled():
    with Lab(lambda: True) as lab, pytest.raises(Cancelled):
        list(lab.run(duel({}, {}), 100_000, 0))


def test_a_game_that_nobody_can_lose_is_refused():
    text = system_text("freeform").replace(", out = true", "").replace(", acts = false", "")
    with Lab() as lab, pytest.raises(Refusal, match="Nobody can lose"):
        list(lab.run(replace(duel({}, {}), system_text=text), 1, 0))
