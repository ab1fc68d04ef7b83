"""What the builders keep between views changes nothing in them."""

from contextlib import suppress
from random import Random

import msgspec

from rules.errors import Refusal
from tests.helpers import at, dice, put, wall_up
from tests.vtt.random_work import random_operation
from vtt.drawables.serialising import encode_view
from vtt.operations import drawings, fights, lights, moves, walls
from vtt.records.characters import Eyes, Lamp
from vtt.records.scenes import Drawing, Scene, Wall
from vtt.session.opening import open_campaign
from vtt.views import known_order
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder
from vtt.views.walls import gm_lines


def as_data(view):
    """A number that was given as 3 is read back as 3.0, so the bytes may differ."""
    return msgspec.msgpack.decode(encode_view(view))


def set_up_a_fight_round_a_door(campaign, scene):
    wall_up(campaign, scene, (5, 0), (5, 3))
    wall_up(campaign, scene, (5, 3), (5, 4), kind="door")
    wall_up(campaign, scene, (5, 4), (5, 30))
    wall_up(campaign, scene, (7, 3), (7, 4), kind="door")
    lights.set_sight(campaign, scene.id, True)
    cast = [put(campaign, scene, "Mara", at(2, 3))]
    cast += [put(campaign, scene, f"Ghoul {x}", at(x, x - 3), "monster") for x in range(4, 9)]
    fights.join_fight(campaign, scene.id, {each.character_id: int(each.x) for each in cast}, dice())
    line = Drawing(0, scene.id, "line", (at(1, 1), at(12, 6)), "#ffffff", 4, True)
    drawings.add_drawing(campaign, line)


def play(campaign, scene, rng, only_walks=False):
    luck = rng.random() * (0.6 if only_walks else 1)
    doors = campaign.find(Wall, kind="door")
    if luck < 0.15:
        campaign.undo()
    elif luck < 0.2:
        campaign.redo()
    elif luck < 0.4 and doors:
        walls.swing_door(campaign, rng.choice(doors).id)
    elif luck < 0.6:
        mover = rng.choice(campaign.tokens(scene.id)[:2])
        moves.move_tokens(campaign, {mover.id: at(rng.randrange(9), rng.randrange(6))})
    else:
        random_operation(campaign, rng)
    if campaign.maybe(Scene, scene.id) is None:
        campaign.undo()


def test_a_builder_that_has_followed_the_play_agrees_with_a_fresh_one(campaign, scene, monkeypatch):
    rng = Random(3)
    set_up_a_fight_round_a_door(campaign, scene)
    gm_builder = GmViewBuilder(campaign)
    builder = PlayersViewBuilder(gm_builder)
    walls_met = set()
    orders_met = set()
    for _ in range(45):
        with suppress(Refusal):
            play(campaign, scene, rng)
        view = builder.view(scene.id)
        with open_campaign(campaign.path) as fresh, monkeypatch.context() as patch:
            patch.setattr(known_order, "_unseen_strangers", lambda *_: set())  # each is asked about
            afresh = PlayersViewBuilder(GmViewBuilder(fresh)).view(scene.id)
            assert as_data(view) == as_data(afresh)
            acting = rng.choice([None, *(each.character_id for each in campaign.tokens(scene.id))])
            for token in campaign.tokens(scene.id):
                assert gm_builder.piece(token, acting) == GmViewBuilder(fresh).piece(token, acting)
            all_walls = rng.random() < 0.2
            assert gm_lines(campaign, scene.id, all_walls) == gm_lines(fresh, scene.id, all_walls)
        walls_met.add(view.lines.rows.tobytes())
        orders_met.add(view.turns and tuple(row.look.name for row in view.turns.rows))
    assert len(walls_met) > 4
    assert len(orders_met) > 3


def test_flames_that_are_kept_agree_with_fresh_ones(campaign, scene):
    rng = Random(4)
    set_up_a_fight_round_a_door(campaign, scene)
    torch = Lamp(2, 4, "#ffa64d")
    lights.set_ambient(campaign, scene.id, "dark")
    lights.set_senses(campaign, [campaign.tokens(scene.id)[0].character_id], Eyes(), torch)
    for cell in ((3, 1), (6, 3), (4, 5)):
        lights.add_light(campaign, scene.id, at(*cell), torch)
    builder = PlayersViewBuilder(GmViewBuilder(campaign))
    mara = campaign.tokens(scene.id)[0]
    for x in range(8):  # so that undo takes back moves, and not the lights
        moves.move_tokens(campaign, {mara.id: at(x % 4, x // 2)})
    met = set()
    for _ in range(60):
        with suppress(Refusal):
            play(campaign, scene, rng, only_walks=True)
        flames = builder.view(scene.id).mood.flames
        assert flames == PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id).mood.flames
        met.add(tuple(each.sway.tobytes() for each in flames))
    assert len(met) > 5
