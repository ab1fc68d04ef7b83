"""Duels of ready-made characters agree with answers that were worked out apart from the lab."""

from dataclasses import replace

import pytest

from rules.combat.play import PLAIN, SENSIBLE
from tests.vtt.lab.duel_oracles import artificer_beats_troll, wizard_beats_goblin
from tests.vtt.lab.test_lab import agrees, played
from vtt.operations import characters
from vtt.queries.lineup import library_match
from vtt.session.opening import create_campaign


def duel(folder, game, hero, monster, apart, play):
    with create_campaign(folder / "a.campaign", game) as campaign:
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        ids = {each.name: each.id for each in everyone}
        match = library_match(campaign, {ids[hero]: 1}, {ids[monster]: 1}, apart)
    return replace(match, party_play=play, enemy_play=PLAIN)


def test_darts_that_cost_the_turns_attack_do_not_save_a_lone_artificer(tmp_path):
    best = artificer_beats_troll(darts=2)
    assert best == pytest.approx(artificer_beats_troll(darts=0))
    assert agrees(played(duel(tmp_path, "ava", "Artificer", "Troll", 1, SENSIBLE), 500), best)


def test_a_wizard_casts_at_a_goblin_that_has_to_walk_up(tmp_path):
    tally = played(duel(tmp_path, "abde", "Hedge Wizard", "Goblin", 6, PLAIN), 300)
    assert agrees(tally, wizard_beats_goblin(walks=1, runs=5000))
