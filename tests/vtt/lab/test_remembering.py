"""What a worker remembers of earlier fights changes no later one."""

from dataclasses import replace

import pytest

from rules.actions.sampler import deciding, play_out
from rules.actions.telling_cup import TellingCup
from rules.combat.play import PLAIN
from tests.helpers import ready_match
from vtt.lab.arena import Arena
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import dice_of, play


class ForgetfulArena(Arena):
    """Plays every action in full, as for a log, and recalls no outcome."""

    def _throw(self, choice, situation):
        attempt = self.prepared.attempt_in(choice, situation)
        decide = deciding(attempt, self.prepared.policy)
        return play_out(attempt, TellingCup(self._rng, dice_of(1, 1), decide))


def ending(kind, prepared, number):
    dice = dice_of(0, number)
    arena = kind(prepared, dice)
    toll = arena.play()
    sheets = [(each.name, dict(each.stored), each.applied) for each in arena.sheets.values()]
    return toll, sheets, arena.board.tokens, arena.order, dice.getstate()


@pytest.mark.parametrize(
    ("game", "monster", "is_plain", "fights"),
    [
        ("ava", "Cutthroat", True, 12),
        ("biohazard", "Walker", True, 12),
        ("outbreak", "Shambler", True, 8),
        ("audnd", "Zombie", True, 2),
        ("abde", "Goblin", True, 8),
        ("abde", "Goblin", False, 4),
        ("fifth", "Goblin", False, 3),
    ],
)
def test_a_fight_after_others_ends_as_one_played_afresh(tmp_path, game, monster, is_plain, fights):
    match = ready_match(tmp_path, game, monster)
    if is_plain:
        match = replace(match, party_play=PLAIN, enemy_play=PLAIN)
    practised = PreparedMatch(match)
    play(practised, 0, range(1, fights))
    afresh = ending(ForgetfulArena, PreparedMatch(match), 0)
    assert ending(Arena, practised, 0) == afresh
    assert ending(Arena, practised, 0) == afresh  # now all of it is recalled
