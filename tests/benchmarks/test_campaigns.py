"""What a backup of a large campaign costs the game."""

import gc
import os
import threading
import time
from random import Random
from statistics import median

import numpy as np
from msgspec.structs import replace

from rules.actions.cup import Cup
from tests.helpers import at, put
from tests.vtt.mazes import dungeon
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftNote, DraftWall
from vtt.operations import actions, characters, fights, handouts, lights, moves, scenes
from vtt.records.characters import Character
from vtt.records.log import ActionCall, LogEntry
from vtt.session.opening import create_campaign, open_campaign
from vtt.store.backups import BackupFolder


def long_campaign(path, times):
    """20 scenes, 200 characters and 10,000 log entries, so many times over.

    A scene has 500 walls, 5 notes and 6 tokens. The last is at dusk, with a fight on.
    """
    ends = (dungeon(500, np.random.default_rng(1), room=4)[0] * 100).tolist()
    walls = [DraftWall(tuple(each[:2]), tuple(each[2:])) for each in ends]
    notes = [DraftNote(f"Room {n}", "Dust and bones. " * 20, at(n, 1)) for n in range(5)]
    with create_campaign(path, "ava") as campaign:
        for number in range(20 * times):
            draft = Draft(f"Level {number}", 4000, 4000, Grid(100), walls=walls, notes=notes)
            with campaign.step("Fill"):
                scene = scenes.add_scene(campaign, draft, f"Act {number // 10}", pinned=False)
                hero = put(campaign, scene, f"Hero {number}", at(1, 1))
                foes = [
                    put(campaign, scene, f"Beast {number}{letter}", at(2, n), "monster")
                    for n, letter in enumerate("abcd")
                ]
                put(campaign, scene, f"Friend {number}", at(1, 2))
        lights.set_ambient(campaign, scene.id, "dusk")
        characters.set_alias(campaign, [foes[0].character_id], "Shadow")
        everyone = {each.character_id: 5 for each in campaign.tokens(scene.id)}
        fights.join_fight(campaign, scene.id, everyone, cup := Cup(Random(1).choice))
        call = ActionCall("attack", hero.character_id, foes[1].character_id)
        actions.resolve_action(campaign, scene.id, call, cup)
        entry = next(each for each in campaign.newest(LogEntry, 5) if each.replay)
        for night in range(100 * times):
            with campaign.step("Fill") as edit:
                edit.add(*(replace(entry, id=edit.new_id(), night=night + 1) for _ in range(100)))
        assert len(campaign.find(Character)) == 200 * times
    return hero.id


def timed(work, *arguments):
    begun = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - begun) * 1000


def test_moves_during_a_backup_of_500_mb(tmp_path, capsys):
    hero = long_campaign(path := tmp_path / "large.campaign", 1)
    with open_campaign(path) as campaign:
        for number in range(20):
            handouts.add_handout(campaign, "Map", Random(number).randbytes(25_000_000))
    with open_campaign(path) as campaign, capsys.disabled():
        keeper = campaign.keep()
        os.sync()  # or the disk would still be busy with the making of it
        gc.collect()
        gc.freeze()  # as the program does at its start
        print(f"\n{path.stat().st_size / 1e6:.0f} MB")
        moves.move_tokens(campaign, {hero: at(0, 0)})
        for name, work in {
            "nothing": lambda: time.sleep(3),
            "the first backup": keeper.back_up,
            "ten later backups": lambda: [keeper.back_up() for _ in range(10)],
            "Save a copy": lambda: keeper.save_copy(tmp_path / "copy.campaign"),
        }.items():
            thread, waits, begun = threading.Thread(target=work), [], time.perf_counter()
            thread.start()
            while thread.is_alive():
                place = {hero: at(len(waits) % 2, 1)}
                waits.append(timed(moves.move_tokens, campaign, place))
                time.sleep(0.01)
            print(
                f"{name}, {time.perf_counter() - begun:.1f} s: {len(waits)} moves, "
                f"median {median(waits):.1f} ms, worst {max(waits):.1f} ms"
            )
        assert len(BackupFolder.of(path).backups()[-1].files) == 20
