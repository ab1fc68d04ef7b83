"""A campaign with 2 GB of media beside an empty one, and what the GM waits for with so much."""

import gc
import os
import shutil
import time
from itertools import pairwise
from random import Random
from statistics import median

from tests.benchmarks.test_campaigns import timed
from tests.helpers import at, put
from tests.ui.conftest import shell, start, themed  # noqa: F401
from vtt.campaign.integrity import problems_of
from vtt.media.files import CHUNK, IncomingFile
from vtt.operations import moves, scenes
from vtt.operations.sound_imports import add_sound
from vtt.session.opening import create_campaign, open_campaign

MOST = 1.2  # times the empty campaign's


def sources(folder):
    """One file of 1 GB and 100 of 10 MB, each written just before it is wanted."""
    chunk = Random(0).randbytes(CHUNK)
    for number, chunks in enumerate([954, *[10] * 100]):
        with (folder / "source").open("wb") as file:
            file.write(number.to_bytes(2))
            file.writelines([chunk] * chunks)
        yield IncomingFile.at(folder / "source")


def pieces_of(work):
    """The milliseconds that the window would wait for each piece."""
    times = [time.perf_counter(), *(time.perf_counter() for _ in work)]
    return [1000 * (end - begun) for begun, end in pairwise(times)]


def tell_of_pieces(name, pieces):
    pieces = sorted(pieces)
    print(
        f"{name}: {sum(pieces) / 1000:.1f} s, a piece {median(pieces):.0f} ms, "
        f"95th percentile {pieces[len(pieces) * 95 // 100]:.0f} ms, worst {pieces[-1]:.0f} ms"
    )


def test_two_gigabytes_of_media(start, tmp_path, capsys):  # noqa: F811
    empty, full = tmp_path / "empty.campaign", tmp_path / "full.campaign"
    with create_campaign(empty, "ava") as campaign:
        hero = put(campaign, scenes.add_blank_scene(campaign), "Hero", at(1, 1)).id
    shutil.copy(empty, full)
    try:
        with capsys.disabled():
            fill(full)
            ratios = compare(empty, full, hero, start)
            rescue(full)
    finally:
        shutil.rmtree(tmp_path)
    assert max(ratios[name] for name in ("opening", "opening the window", "a move")) <= MOST


def fill(path):
    pieces = []
    with open_campaign(path) as campaign:
        kept = campaign.keep()
        for file in sources(path.parent):
            pieces += pieces_of(campaign.files.adding_file(file))
            add_sound(campaign, "Track", file, 600)
        print(f"\n{path.stat().st_size / 1e6:.0f} MB")
        tell_of_pieces("storing", pieces)
        print(f"closing before any backup: {timed(campaign.close):.0f} ms")
    with open_campaign(path) as campaign:
        kept = campaign.keep()
        print(f"the first backup: {timed(kept.back_up) / 1000:.1f} s")
    os.sync()


def compare(empty, full, hero, start):  # noqa: F811
    """Time the same things in both campaigns by turns, and return the ratios."""
    figures = {}

    def measure(name, work, *arguments):
        figures.setdefault(name, {empty: [], full: []})[path].append(timed(work, *arguments))

    for path in (empty, full) * 9:
        gc.collect()
        opened = []
        measure("opening the window", lambda it, to: to.append(start(it)), path, opened)
        opened.pop().window.close()
        measure("opening", lambda it, to: to.append(open_campaign(it)), path, opened)
        (campaign,) = opened
        measure("a backup", campaign.keep().back_up)
        for step in range(20):
            measure("a move", moves.move_tokens, campaign, {hero: at(step % 2, 2)})
            measure("the check of each second", campaign.keep().look)
        measure("closing", campaign.close)
    ratios = {}
    for name, runs in figures.items():
        small, large = (median(each[1:]) for each in runs.values())
        ratios[name] = large / small
        print(f"{name}: {small:.2f} and {large:.2f} ms, {large / small:.2f} times")
    return ratios


def rescue(path):
    with open_campaign(path) as campaign:
        kept = campaign.keep()
        kept.back_up()
        path.rename(path.with_stem("moved"))
        print(f"a rescue: {timed(kept.look):.0f} ms")
        tell_of_pieces("putting the media back", pieces_of(kept.returning_media()))
        assert list(problems_of(campaign)) == []
