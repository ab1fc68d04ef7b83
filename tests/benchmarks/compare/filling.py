"""Makes a campaign of format 1. It runs on the release's code, so these are the release's names."""

import json
import math
import sys
from pathlib import Path
from random import Random

import numpy as np
from msgspec.structs import replace
from vtt.grid import Grid
from vtt.pictures import Picture

from rules.actions.cup import Cup
from tests.benchmarks.compare.sizes import Size
from tests.vtt.mazes import dungeon
from vtt.campaign import Campaign
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.operations import characters, drawings, fights, lights, log, notes, scenes, sheets, tokens
from vtt.records import Character, Drawing, Eyes, Lamp

MIDDLE = 4150, 4150
HERO_CELLS = (41, 41), (42, 42), (37, 41), (45, 38), (41, 45), (38, 37)


def middle_of(cell):
    return cell[0] * 100 + 50.0, cell[1] * 100 + 50.0


def maze(name, picture, wall_count, light_count, rng):
    """Return a map of 8,192 px in rooms of four cells. Its walls are those nearest the party."""
    ends = dungeon(3000, rng, room=4)[0] * 100
    kinds = np.where(rng.random(len(ends)) < 0.06, "door", "wall").tolist()
    walls = [
        DraftWall(tuple(each[:2]), tuple(each[2:]), kind)
        for each, kind in zip(ends.tolist(), kinds, strict=True)
    ]
    nearest = set(sorted(walls, key=lambda wall: math.dist(wall.a, MIDDLE))[:wall_count])
    near = rng.uniform(3200, 5000, (8, 2)).tolist()
    far = rng.uniform(0, 8192, (light_count - 8, 2)).tolist()
    lamps = [DraftLight(tuple(spot), 800, "#ffb060", 1) for spot in near + far]
    kept = [wall for wall in walls if wall in nearest]
    return Draft(name, 8192, 8192, Grid(100), picture, kept, lamps)


def add_ready(campaign, role, name):
    """Add the game's first ready-made character of that role, under another name."""
    ready = next(each for each in campaign.game.system.ready_made if each.role == role)
    (character,) = characters.add_ready_made(campaign, [ready])
    characters.rename_character(campaign, character.id, name)
    if campaign.settings.system == "ava":  # so that nobody falls in a long fight
        sheets.type_value(campaign, character.id, "endurance", "500")
        sheets.type_value(campaign, character.id, "hp", "=1000")
    return character.id


def add_party(campaign):
    heroes = [add_ready(campaign, "hero", f"Hero {number}") for number in range(6)]
    lights.set_senses(campaign, heroes[:1], Eyes(24, 6), Lamp(4, 8, "#ffa64d"))
    lights.set_senses(campaign, heroes[1:], Eyes(24, 6), None)
    return heroes


def add_level(campaign, draft, heroes, monster, spots):
    """Add a dark scene with the party on it. Return it, and its monsters, the nearest first."""
    scene = scenes.add_scene(campaign, draft)
    lights.set_ambient(campaign, scene.id, "dark")
    for hero, cell in zip(heroes, HERO_CELLS, strict=True):
        tokens.place_character(campaign, scene.id, hero, middle_of(cell))
    placed = [tokens.place_character(campaign, scene.id, monster, spot) for spot in spots]
    placed.sort(key=lambda token: math.dist(token.at, MIDDLE))
    campaign.bookmarks.keep_camera(scene.id, [2200, 3000, 3840, 2160])
    return scene, [token.character_id for token in placed]


def start_fight(campaign, scene, heroes, monsters, size):
    """Hero 0 goes first, then the horde, then the other heroes, then each other monster."""
    with campaign.step("Form a horde") as edit:
        horde = edit.new_id()
        for each in monsters[: size.horde]:
            edit.put(replace(campaign.get(Character, each), horde=horde))
    totals = dict.fromkeys(monsters[: size.fighters - 6], 1)
    totals |= dict.fromkeys(monsters[: size.horde], 20)
    totals |= dict.fromkeys(heroes, 10)
    totals[heroes[0]] = 30
    fights.join_fight(campaign, scene.id, totals, Cup(Random(1).choice))


def add_strokes(campaign, scene, count, rng):
    for _ in range(count):
        points = rng.uniform(3200, 5000, 2) + rng.normal(0, 12, (300, 2)).cumsum(axis=0)
        stroke = tuple(map(tuple, points.tolist()))
        drawings.add_drawing(campaign, Drawing(0, scene.id, "pen", stroke, "#e05050", 6, True))


def add_prep(campaign, size):
    for number in range(size.scenes - 2):
        scenes.add_scene(campaign, Draft(f"Level {number}", 3000, 2000, Grid(100)))
    for number in range(size.library):
        characters.add_character(campaign, "monster", f"Beast {number} of the wood")
    for number in range(size.notes):
        text = f"# Dust and bones\n\nOn to [[Room {number + 1}]]. " + "Nothing stirs. " * 40
        notes.add_note(campaign, f"Room {number}", text)
    for number in range(size.log):
        log.write_story(campaign, f"The party searches room {number}, and finds nothing.")


def fill(campaign, size, pictures):
    rng = np.random.default_rng(1)
    draft = maze("Maze", Picture(pictures[0], 8192, 8192), size.walls, size.lights, rng)
    heroes = add_party(campaign)
    monster = add_ready(campaign, "monster", "Ghoul")
    low = 4096 - size.spread / 2
    count = max(size.monsters, size.fighters - 6)
    spots = rng.uniform(low, low + size.spread, (count, 2)).tolist()
    if size.fighters:
        spots[0] = middle_of((42, 41))  # next to Hero 0
    scene, monsters = add_level(campaign, draft, heroes, monster, spots)
    cellar = maze("Cellar", Picture(pictures[1], 4096, 4096), 300, 10, np.random.default_rng(2))
    add_level(campaign, cellar, heroes, monster, rng.uniform(3000, 5300, (14, 2)).tolist())
    add_strokes(campaign, scene, size.strokes, rng)
    add_prep(campaign, size)
    if size.fighters:
        start_fight(campaign, scene, heroes, monsters, size)
    campaign.look_at(scene.id)


def main(path, size, *pictures):
    size = Size(**json.loads(size))
    with Campaign.create(Path(path), size.game) as campaign:
        if size.scenes:
            with campaign.step("Fill"):
                fill(campaign, size, [Path(each).read_bytes() for each in pictures])


if __name__ == "__main__":
    main(*sys.argv[1:])
