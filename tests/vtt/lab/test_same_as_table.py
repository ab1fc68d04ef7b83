"""The lab and the table play one game: the same fight, from the same dice, goes the same way."""

import pickle
from random import Random
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from rules.actions.sampler import SamplingCup
from tests.helpers import at, dice, put, wall_up
from tests.vtt.lab.test_arena import GAME
from vtt.board.exchanges import ExchangeRow
from vtt.board.surroundings import enemies_of
from vtt.geometry.grid import Grid
from vtt.lab.arena import Arena
from vtt.lab.exchanges import plan_melee
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import Lab, play
from vtt.operations import (
    characters,
    fights,
    hordes,
    scenes,
    sheets,
    systems,
    timers,
    tokens,
    turns,
)
from vtt.operations.clipboard import send_tokens
from vtt.operations.exchanges import resolve_exchange
from vtt.operations.passages import add_passage
from vtt.queries.exchanges import plan_exchange
from vtt.queries.hordes import plan_advance, steering_for
from vtt.queries.lineup import match_as_it_stands, scene_match
from vtt.queries.situations import call_on_map
from vtt.queries.timers import fallen_due
from vtt.records.characters import Token
from vtt.records.log import ActionCall
from vtt.session.opening import create_campaign

# By game: the monster, and the first hero's conditions with their rounds.
FIGHTS = {
    "ava": ("Cutthroat", {}),
    "biohazard": ("Walker", {}),
    "outbreak": ("Shambler", {"infected": None}),
    "audnd": ("Zombie", {}),
    "abde": ("Goblin", {"dazed": 2, "burning": None}),
    "fifth": ("Ghoul", {"poisoned": 2}),
}
MOST_TURNS = 45


def set_up_fight(campaign, monster, conditions):
    """Two heroes, with a wall between them and a horde of three and one more on its own."""
    scene = scenes.add_blank_scene(campaign)
    wall_up(campaign, scene, (6, 0), (6, 6))
    everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
    heroes = [each.id for each in everyone if each.role == "hero"][:2]
    foe = next(each.id for each in everyone if each.name == monster)
    for row, hero in enumerate(heroes, 3):
        tokens.place_character(campaign, scene.id, hero, at(4, row))
    hordes.scatter(campaign, scene.id, foe, at(8, 4), "3", False, Random(0))
    tokens.place_character(campaign, scene.id, foe, at(4, 9))
    sheets.add_condition(campaign, heroes, "Blessed", 2)
    for name, rounds in conditions.items():
        sheets.add_condition(campaign, heroes[:1], name, rounds)
    return scene.id


def state_of(order, clock, fighters):
    """One flat dictionary, so that a failure shows just what differs."""
    state = {"round": order.round, "clock": clock}
    for sheet, side, token in fighters:
        conditions = [replace(held, secret=False) for held in sheet.applied]  # no secret in a lab
        facts = {**sheet.stored, "conditions": conditions, "side": side, "at": token.at}
        facts["floor"] = token.scene_id
        facts["acting"] = order.acts(sheet.who.id)
        state |= {(sheet.name, key): value for key, value in facts.items()}
    return state


def creatures_on(campaign, scene_id):
    everyone = (token for each in campaign.site(scene_id) for token in campaign.tokens(each))
    return [each for each in everyone if each.leads_to is None]


def state_at_table(campaign, scene_id):
    fighters = (
        (
            campaign.sheet(token.character_id),
            campaign.board(token.scene_id).presence(token).side,
            token,
        )
        for token in creatures_on(campaign, scene_id)
    )
    return state_of(campaign.fight(scene_id).turns, campaign.settings.clock, fighters)


def state_in_lab(arena):
    fighters = (
        (arena.sheets[token.character_id], arena.board.presence(token).side, token)
        for floor in arena.prepared.first_boards
        for token in arena.board_of(floor).tokens
    )
    return state_of(arena.order, arena.clock, fighters)


def exchange_at_table(campaign, scene_id, arena, cup):
    """Play the exchange that the lab is about to, if any. Return whether that passed the turn."""
    spec = campaign.game.system.turns.exchange
    scene_id = arena.token_of(arena.order.current.members[0]).scene_id
    arena.turn_to(scene_id)
    melee = spec and plan_melee(arena, spec)
    if not melee:
        return False
    plans = {each.actor: each for each in plan_exchange(campaign, scene_id)}
    assert set(melee.members) <= set(plans)
    rows = [row for row, _ in melee.blows]
    for act in melee.instead:
        who = act.token.character_id
        rows.append(ExchangeRow(who, act.target.who if act.target else who, act.choice.action))
    idle = [each for each in melee.members if each not in {row.actor for row in rows}]
    rows += [ExchangeRow(each, plans[each].targets[0], plans[each].choices[0]) for each in idle]
    before = campaign.fight(scene_id).turns
    resolve_exchange(campaign, scene_id, rows, 0, cup)
    after = campaign.fight(scene_id).turns
    return (before.round, before.acting) != (after.round, after.acting)


def advance_those_acting(campaign, scene_id, cup):
    everyone = steering_for(campaign, creatures_on(campaign, scene_id), everyone=True)
    hordes.seize_opportunities(campaign, scene_id, cup, everyone)
    acting = campaign.fight(scene_id).turns.current.members
    able = [each for each in acting if not campaign.sheet(each).stopped_by]
    if able:
        plan = plan_advance(campaign, [campaign.locate(each, scene_id).id for each in able])
        steering = steering_for(campaign, [plan[0].token], everyone=True)
        hordes.advance_horde(campaign, plan, cup, steering)


def match_of_all(campaign, scene_id):
    everyone = {token.character_id: 1 for token in creatures_on(campaign, scene_id)}
    return match_as_it_stands(campaign, scene_id, everyone)


def play_both_ways(campaign, scene_id, seed):
    """Compare table and lab at every turn. Give the arena, its first state and its exchanges."""
    match = match_of_all(campaign, scene_id)
    prepared = PreparedMatch(pickle.loads(pickle.dumps(match)))
    play(prepared, 0, range(1))  # what it remembers of another fight must change nothing
    lab_dice = Random(seed)
    arena = Arena(prepared, lab_dice)
    table_dice = Random()
    table_dice.setstate(lab_dice.getstate())
    cup = SamplingCup(table_dice)

    joining = dict.fromkeys(fighter.character_id for fighter in arena.joining)
    fights.join_fight(campaign, scene_id, joining, cup)
    arena.roll_initiative()
    arena.pass_turn()
    exchanges = 0
    at_first = state_in_lab(arena)
    for _ in range(MOST_TURNS):
        timers.apply_due(campaign, scene_id, fallen_due(campaign), cup)
        arena.apply_due_timers()
        assert state_in_lab(arena) == state_at_table(campaign, scene_id)
        if arena.winner:
            break
        if exchange_at_table(campaign, scene_id, arena, cup):
            exchanges += 1
            arena.play_turn()
            arena.pass_turn()
            continue
        with patch.object(fights, "Cup", return_value=cup):  # the initiative of what is spawned
            advance_those_acting(campaign, scene_id, cup)
        arena.play_turn()
        for floor in prepared.first_boards:
            assert list(arena.board_of(floor).walls.walls) == list(
                campaign.board(floor).walls.walls
            )
        assert state_in_lab(arena) == state_at_table(campaign, scene_id)
        if arena.winner:
            break
        turns.next_turn(campaign, scene_id, cup)
        arena.pass_turn()

    assert table_dice.getstate() == lab_dice.getstate()
    return arena, at_first, exchanges


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", FIGHTS)
def test_a_fight_goes_the_same_way_at_the_table_and_in_the_lab(tmp_path, game, seed):
    with create_campaign(tmp_path / "a.campaign", game) as campaign:
        scene_id = set_up_fight(campaign, *FIGHTS[game])
        arena, at_first, exchanges = play_both_ways(campaign, scene_id, seed)
        assert bool(exchanges) == (game == "audnd")
        changed = {key for key, now in state_in_lab(arena).items() if now != at_first.get(key)}
        assert {"hp", "at", "conditions"} <= {key[1] for key in changed}


@pytest.mark.parametrize("game", ["fifth", "biohazard", "abde"])
def test_a_fight_across_two_floors_goes_the_same_way_in_both(tmp_path, game):
    with create_campaign(tmp_path / "a.campaign", game) as campaign:
        hall = set_up_fight(campaign, *FIGHTS[game])
        cellar = scenes.add_blank_scene(campaign)
        wall_up(campaign, cellar, (1, 1), (9, 1), (9, 4), (1, 4), (1, 1))
        add_passage(campaign, "Stairs down", (hall, at(2, 4)), (cellar.id, at(1, 1)))
        _, _, *horde, _, _ = campaign.tokens(hall)
        send_tokens(campaign, [each.id for each in horde], cellar.id, at(7, 2), dice())
        arena, at_first, _ = play_both_ways(campaign, hall, 1)
        changed = {key for key, now in state_in_lab(arena).items() if now != at_first.get(key)}
        assert {"hp", "floor"} <= {key[1] for key in changed}


def test_a_door_is_opened_and_what_is_spawned_fights_alike_in_both(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "freeform") as campaign:
        systems.change_system(campaign, GAME)
        scene = scenes.add_blank_scene(campaign)
        wall_up(campaign, scene, (6, 3), (6, 1), (1, 1), (1, 6), (6, 6), (6, 4))
        wall_up(campaign, scene, (6, 3), (6, 4), kind="door")
        sides = ("hero", 2, {"max_hp": 8, "blow": 3}), ("monster", 9, {"calls": 1})
        for role, column, values in sides:
            character = characters.add_character(campaign, role, role)
            for key, value in values.items():
                sheets.type_value(campaign, character.id, key, str(value))
            tokens.place_character(campaign, scene.id, character.id, at(column, 3))
        arena, *_ = play_both_ways(campaign, scene.id, 1)
        assert arena.board.walls.opened.any()
        assert [each.name for each in arena.sheets.values()][-1] == "Imp 1"
        assert arena.winner == "enemy"


def test_a_barricade_is_battered_down_alike_in_both(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "audnd") as campaign:
        scene = scenes.add_blank_scene(campaign)
        wall_up(campaign, scene, (6, 3), (6, 1), (1, 1), (1, 6), (6, 6), (6, 4))
        door = wall_up(campaign, scene, (6, 3), (6, 4), kind="door")
        with campaign.step("Barricade") as edit:
            edit.put(replace(door, barricade=2))
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        for name, column in ("Fireman", 2), ("Zombie", 6):
            who = next(each.id for each in everyone if each.name == name)
            tokens.place_character(campaign, scene.id, who, at(column, 3))
        assert play(PreparedMatch(match_of_all(campaign, scene.id)), 0, range(2)).wins["draw"] == 0
        arena, *_ = play_both_ways(campaign, scene.id, 1)
        (door,) = (each for each in arena.board.walls.walls if each.kind == "door")
        assert (door.barricade, door.open) == (0, True)


def test_the_lured_come_alike_in_both(tmp_path):
    area = "area = { radius = 20, where = '@speed < 0', struck = false }\nsteps = ["
    game = GAME.replace("steps = [", area + '{ do = "lure", of = "@others" },')
    with create_campaign(tmp_path / "a.campaign", "freeform") as campaign:
        systems.change_system(campaign, game)
        scene = scenes.add_blank_scene(campaign)
        cast = ("hero", 2, 1), ("monster", 3, 5), ("monster", 12, -1)
        for role, column, speed in cast:
            character = characters.add_character(campaign, role, f"{role} at {column}")
            sheets.type_value(campaign, character.id, "speed", f"={speed}")
            sheets.type_value(campaign, character.id, "blow", "9")
            far = tokens.place_character(campaign, scene.id, character.id, at(column, 3))
        arena, *_ = play_both_ways(campaign, scene.id, 1)
        # The first blow ends the fight, so the far one has had no turn of its own.
        assert (arena.winner, arena.order.round) == ("enemy", 1)
        assert arena.board.token(far.id).x == far.x - 400


@pytest.mark.parametrize(
    ("grid", "far_token", "cells"),
    [
        (Grid(), {}, 6),
        (Grid(diagonal="two"), {}, 12),
        (Grid(kind="hex-pointy"), {}, 9),
        (Grid(), {"size": 5}, 4),
        (Grid(), {"elevation": 20}, 20),
    ],
)
def test_both_measure_by_the_scenes_grid_and_the_tokens(campaign, scene, grid, far_token, cells):
    hero = put(campaign, scene, "Mara", at(2, 2))
    ghoul = put(campaign, scene, "Ghoul", at(8, 8), "monster")
    with campaign.step("Arrange") as edit:
        edit.put(replace(scene, grid=grid), replace(ghoul, **far_token))
    call = ActionCall("attack", hero.character_id, ghoul.character_id)
    prepared = PreparedMatch(scene_match(campaign, scene.id))
    (target,) = prepared.planner.surroundings(prepared.first_board, hero).targets
    assert call_on_map(campaign, scene.id, call).distance == target.distance == cells


def test_nobody_reaches_a_hero_sealed_in_a_room_even_on_a_worker(campaign, scene):
    hero = put(campaign, scene, "Mara", at(2, 2))
    ghoul = put(campaign, scene, "Ghoul", at(3, 2), "monster")
    both = {hero.character_id: 1, ghoul.character_id: 1}
    wall_up(campaign, scene, (1, 1), (3, 1), (3, 4), (1, 4), (1, 1))
    (advance,) = plan_advance(campaign, [ghoul.id])
    assert (advance.call, advance.way) == (None, (ghoul.at,))
    with Lab() as lab:
        *_, tally = lab.run(scene_match(campaign, scene.id, both), 10, 0)
    assert tally.wins == {"draw": 10}


def test_a_horde_passes_a_hidden_hero_for_one_that_it_knows_of(campaign, scene):
    hidden = put(campaign, scene, "Mara", at(4, 2))
    shown = put(campaign, scene, "Bram", at(9, 2))
    ghoul = put(campaign, scene, "Ghoul", at(5, 2), "monster")
    tokens.set_hidden(campaign, [hidden.id], True)
    (advance,) = plan_advance(campaign, [ghoul.id])
    assert advance.call.target == shown.character_id


def test_in_the_lab_an_ambush_is_sprung_and_bystanders_only_stand_in_the_way(campaign, scene):
    hero = put(campaign, scene, "Mara", at(2, 2))
    ghoul = put(campaign, scene, "Ghoul", at(5, 2), "monster")
    cow = put(campaign, scene, "Cow", at(3, 2), "monster")
    characters.set_side(campaign, [cow.character_id], "neutral")
    tokens.set_hidden(campaign, [ghoul.id], True)
    prepared = PreparedMatch(scene_match(campaign, scene.id))
    assert [each.id for each in enemies_of(prepared.first_board, hero)] == [ghoul.id]
    assert cow in prepared.first_board.blocking()
    assert play(prepared, 0, range(3)).wins["draw"] == 0


def test_more_enemies_stand_on_cells_of_their_own_on_the_same_side_of_a_wall(campaign, scene):
    put(campaign, scene, "Mara", at(2, 2))
    put(campaign, scene, "Ghoul", at(3, 2), "monster")
    wall_up(campaign, scene, (3, 0), (3, 19))
    enemies = scene_match(campaign, scene.id).with_enemies(9).enemies
    assert len({each.token.at for each in enemies}) == len({e.character_id for e in enemies}) == 9
    assert all(each.token.x > 300 for each in enemies)


def test_one_who_is_advanced_with_an_empty_gun_reloads_it(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "biohazard") as campaign:
        scene = scenes.add_blank_scene(campaign)
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        hero = next(each for each in everyone if campaign.sheet(each.id).items("firearms"))
        walker = next(each for each in everyone if each.name == "Walker")
        token = tokens.place_character(campaign, scene.id, hero.id, at(2, 2))
        tokens.place_character(campaign, scene.id, walker.id, at(6, 2))
        guns = [{**gun.stored, "loaded": 0} for gun in campaign.sheet(hero.id).items("firearms")]
        sheets.set_list(campaign, hero.id, "firearms", guns)
        hordes.advance_horde(campaign, plan_advance(campaign, [token.id]), SamplingCup(Random(0)))
        assert any(gun.value("loaded") for gun in campaign.sheet(hero.id).items("firearms"))
        assert campaign.get(Token, token.id).at == token.at
