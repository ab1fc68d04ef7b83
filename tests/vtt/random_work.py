"""Whatever a GM might do next, in a campaign of AVA."""

from functools import partial

from rules.actions.cup import Cup
from tests.art import art, shape
from tests.helpers import at, picture, put
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid
from vtt.media.portraits import Portrait
from vtt.operations import (
    actions,
    buildings,
    characters,
    clipboard,
    cutouts,
    drawings,
    fights,
    figures,
    handouts,
    lights,
    log,
    moves,
    notes,
    passages,
    roll_tables,
    scenes,
    settings,
    sheets,
    springing,
    timers,
    tokens,
    travel,
    tray_rolls,
    tripwires,
    turns,
    walls,
    zones,
)
from vtt.operations.copy_records import copy_records
from vtt.operations.fog import paint_fog
from vtt.operations.portraits import set_portrait
from vtt.operations.scene_turning import turn_scene
from vtt.queries.characters import library
from vtt.records.characters import Character, Lamp
from vtt.records.cutouts import Cutout
from vtt.records.log import ActionCall, TrayRoll
from vtt.records.notes import Note, RollTable
from vtt.records.scenes import Drawing, Light, Scene, Wall
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone
from vtt.sight.fog import Stroke


def walk_into_a_trap(campaign, token, point):
    with campaign.step("Walk into a trap"):
        trap = tripwires.add_trap(campaign, token.scene_id, point)
        tripwires.change_tripwire(campaign, trap.id, whom="all")
        moves.move_tokens(campaign, {token.id: trap.shape.middle})


def random_operation(campaign, rng):
    scene = campaign.current_scene()
    here = campaign.tokens(scene.id) if scene else ()
    if not here:
        with campaign.step("Begin"):
            scene = scene or scenes.add_blank_scene(campaign)
            return put(campaign, scene, "Anyone", at(1, 1), rng.choice(["hero", "monster"]))
    token, other, cup = rng.choice(here), rng.choice(here), Cup(rng.choice)
    who, point = token.character_id, (rng.uniform(0, scene.width), rng.uniform(0, scene.height))
    listed = rng.choice(library(campaign) or [campaign.get(Character, who)]).id
    word, small = f"word {rng.randrange(1000)}", picture(8, 8, rng.randrange(256))

    def any_of(kind, **equal):
        return rng.choice([each.id for each in campaign.find(kind, **equal)] or [0])

    often = [
        (moves.move_tokens, {token.id: point}),
        (tokens.place_character, scene.id, listed, point),
        (tokens.duplicate_tokens, [token.id]),
        (tokens.delete_tokens, [token.id], cup),
        (tokens.set_hidden, [token.id], not token.hidden),
        (sheets.type_value, who, "hp", "-5"),
        (sheets.add_condition, [who], "Stunned", 2),
        (set_portrait, who, Portrait(small)),
        (paint_fog, scene.id, Stroke((point, token.at), 80), rng.randrange(3)),
        (fights.join_fight, scene.id, {t.character_id: None for t in here}, cup),
        (turns.next_turn, scene.id, cup),
        (turns.next_turn, scene.id, cup),
        (actions.resolve_action, scene.id, ActionCall("attack", who, other.character_id), cup),
        (tray_rolls.roll_in_tray, scene.id, TrayRoll("4d6!kh3+@level", who), cup),
        (walls.add_walls, scene.id, [(point, token.at)], rng.choice(["wall", "door"])),
        (notes.add_note, word, f"See [[{word}]]"),
    ]
    seldom = [
        (settings.set_house_rule, "starting_points", str(rng.randrange(99))),
        (fights.end_fight, scene.id, cup),
        (timers.move_clock, scene.id, 60, cup),
        (characters.delete_character, listed),
        (characters.set_alias, [who], word),
        (characters.rename_character, listed, word),
        (scenes.delete_scenes, [scene.id]),
        (scenes.set_grid, scene.id, Grid(rng.randrange(70, 140), kind="hex-flat")),
        (walls.delete_walls, [any_of(Wall, scene_id=scene.id)]),
        (lights.add_light, scene.id, point, Lamp(2, 4)),
        (lights.delete_light, any_of(Light)),
        (lights.set_ambient, scene.id, rng.choice(["day", "dark"])),
        (drawings.add_drawing, Drawing(0, scene.id, "line", (point, token.at), "#ffffff", 4, True)),
        (notes.pin_note, any_of(Note), scene.id, point),
        (notes.rename_note, any_of(Note), word),
        (notes.delete_note, any_of(Note)),
        (roll_tables.save_table, RollTable(0, word, "rats\nbats")),
        (handouts.add_handout, word, small),
        (log.write_story, word),
    ]
    there = rng.choice(campaign.find(Scene)).id
    zone = any_of(Zone, scene_id=scene.id)
    laid = any_of(Cutout, scene_id=scene.id)
    stairs = rng.choice([each for each in here if each.leads_to] or here).id
    circle = AreaTemplate("circle", token.at, (token.x + 300, token.y), cut=True)
    ambush = {"lurkers": (other.id,), "note": any_of(Note), "encounter": any_of(RollTable)}
    places = [
        (zones.keep_shape, scene.id, circle),
        (zones.reshape_zone, zone, circle, cup),
        (partial(zones.change_zone, blocks_sight=True, slows=True), zone),
        (zones.set_duration, zone, 30),
        (zones.delete_zone, zone),
        (walk_into_a_trap, token, point),
        (partial(tripwires.change_tripwire, **ambush), zone),
        (springing.spring_tripwire, any_of(Halt), cup),
        (springing.let_pass, any_of(Halt), cup),
        (
            passages.add_passage,
            rng.choice(list(passages.KINDS)),
            (scene.id, token.at),
            (there, point),
        ),
        (travel.take_passage, stairs, [each.id for each in here], cup),
        (buildings.stack_floors, [scene.id, there], rng.choice(["Tower", ""])),
        (clipboard.send_tokens, [token.id], there, at(2, 2), cup),
        (clipboard.put_down, there, clipboard.pick_up(campaign, [token.id]), at(2, 2)),
        (cutouts.lay_art, scene.id, [art(notched=rng.random() < 0.5)], token.at),
        (cutouts.set_tier, [laid], "roof"),
        (cutouts.duplicate_cutouts, [laid]),
        (cutouts.delete_cutouts, [laid]),
        (figures.set_figure, who, Portrait(small), shape((rng.randrange(256), 0, 0))),
        (copy_records, campaign, [scene]),
        (turn_scene, scene.id, 1),
    ]
    operation, *arguments = rng.choice(often * 2 + seldom + places)
    return operation(campaign, *arguments)
