"""Whatever a GM might do next, in a campaign of AVA."""

from rules.actions.cup import Cup
from tests.helpers import at, picture, put
from vtt.geometry.grid import Grid
from vtt.media.portraits import Portrait
from vtt.operations import (
    actions,
    characters,
    drawings,
    fights,
    handouts,
    lights,
    log,
    moves,
    notes,
    roll_tables,
    scenes,
    settings,
    sheets,
    timers,
    tokens,
    tray_rolls,
    turns,
    walls,
)
from vtt.operations.fog import paint_fog
from vtt.operations.portraits import set_portrait
from vtt.queries.characters import library
from vtt.records.characters import Character, Lamp
from vtt.records.log import ActionCall, TrayRoll
from vtt.records.notes import Note, RollTable
from vtt.records.scenes import Drawing, Light, Wall
from vtt.sight.fog import Stroke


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
    operation, *arguments = rng.choice(often * 2 + seldom)
    return operation(campaign, *arguments)
