"""What 50 placed sounds among 3,000 walls add to a hero's drop and to a door, with no window."""

import time
from functools import partial
from random import Random
from statistics import fmean

import numpy as np
import pytest

from tests.helpers import at, put
from tests.vtt.mazes import dungeon
from tests.vtt.sound.conftest import Table
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftWall
from vtt.operations import moves, placed_sounds, scenes, walls
from vtt.records.scenes import Wall


@pytest.mark.parametrize(("count", "cells"), [(0, 10), (50, 10), (50, 25)])
def test_a_drop_and_a_door_among_sounds(campaign, monkeypatch, count, cells):
    rng = Random(1)
    ends, side = dungeon(3000, np.random.default_rng(1))
    draft = Draft("Maze", side * 100, side * 100, Grid(100))
    for number, (x1, y1, x2, y2) in enumerate((ends * 100).tolist()):
        door = ("door", rng.random() < 0.5, number) if number % 15 == 0 else ()
        draft.walls.append(DraftWall((x1, y1), (x2, y2), *door))
    scene = scenes.add_scene(campaign, draft)
    table = Table(campaign)
    for sound_id in table.sounds(*map(str, range(count))):
        place = rng.uniform(0, scene.width), rng.uniform(0, scene.height)
        placed_sounds.place_sound(campaign, scene.id, sound_id, place, cells)
    middle = int(side) // 2
    heroes = [put(campaign, scene, f"Hero {n}", at(5, middle + n)) for n in range(5)]
    table.show(scene)

    hearing = table.presenter._builder.hearing
    voices, spent = hearing.voices, []

    def timed(job, *args):
        start = time.process_time()
        result = job(*args)
        spent.append(1000 * (time.process_time() - start))
        return result

    monkeypatch.setattr(hearing, "voices", lambda scene_id: timed(voices, scene_id))
    times, most_heard = {"drop": [], "door": []}, 0
    for column in range(8, int(side) - 3, 5):
        for row, hero in enumerate(heroes, middle):
            spent.clear()
            timed(partial(moves.move_tokens, lifted=True), campaign, {hero.id: at(column, row)})
            times["drop"].append((sum(spent[:-1]), spent[-1]))
        here = complex(*at(column, middle))
        door = min(campaign.find(Wall, kind="door"), key=lambda w: abs(complex(w.x1, w.y1) - here))
        spent.clear()
        timed(walls.swing_door, campaign, door.id)
        times["door"].append((sum(spent[:-1]), spent[-1]))
        most_heard = max(most_heard, len(table.soundtrack.voices()))
    for what, pairs in times.items():
        own, whole = zip(*pairs, strict=True)
        print(
            f"\n{len(ends)} walls, {count} sounds of {cells} cells, {what}: hearing"
            f" {fmean(own):.2f} ms (at most {max(own):.1f}) of {fmean(whole):.1f}"
        )
    assert bool(most_heard) == bool(count)
