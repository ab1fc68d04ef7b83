"""What is drawn of a fight of the lab."""

from itertools import pairwise

import numpy as np

from tests.helpers import at, put, wall_up
from vtt.lab.recording import record_fight
from vtt.queries.lineup import scene_match
from vtt.views.gm import GmViewBuilder
from vtt.views.replay import ReplayViews


def test_a_move_is_drawn_round_the_wall_and_an_attack_to_its_target(campaign, scene):
    hero = put(campaign, scene, "Mara", at(2, 1))
    ghoul = put(campaign, scene, "Ghoul", at(3, 1), "monster")
    wall_up(campaign, scene, (3, 0), (3, 3))
    match = scene_match(campaign, scene.id)
    views = ReplayViews(GmViewBuilder(campaign), match, record_fight(match, 0, 0))
    places = range(len(views.moments))
    moves = [mark for place in places for mark in views.moves(place).values()]
    assert moves[0].start in (hero.at, ghoul.at)
    for mark in moves:
        for start, end in pairwise((mark.start, *mark.via, mark.end)):
            assert match.board.walls.can_walk(start, np.array([end]))[0]
    place = next(place for place in places if views.aims(place))
    (aim,) = views.aims(place)
    standing = {piece.acting: piece.at for piece in views.pieces(place)}
    assert (aim.start, aim.end) == (standing[True], standing[False])
