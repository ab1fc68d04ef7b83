"""Drags among 300 pictures, and searches of the art library. All is in processor time."""

import time
import timeit
from itertools import product
from random import Random

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.art import shape
from tests.benchmarks.test_frames import CIRCLE, SCREEN, crowded, move
from tests.helpers import at, encode
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.ui.hands import CTRL, LEFT, PLAIN, RIGHT
from ui.features.art.page import ArtPage
from ui.state.preferences import Preferences
from vtt.geometry.pose import Pose
from vtt.importers.art_folders import survey
from vtt.importers.art_index import ArtIndex
from vtt.media.cutouts import make_art
from vtt.operations import cutouts
from vtt.records.cutouts import Cutout

THINGS = "table", "chair", "barrel", "crate", "bed", "rug", "shelf", "tree", "rock", "boat", "cart"
KINDS = "oak", "stone", "iron", "broken", "mossy", "round", "small", "large", "red", "dark"
QUERIES = "table oak", "mossy rock 2", "chairs", "pack 3 bed", "dragon"


def furnish(campaign, scene_id):
    """300 pictures of 60 kinds, all in the GM's view: 250 under the tokens, 40 over, 10 roofs."""
    rng = np.random.default_rng(2)
    down, across = np.mgrid[-1:1:400j, -1:1:400j]
    kinds = []
    for _ in range(60):
        pixels = rng.integers(0, 255, (400, 400, 4), np.uint8) // 4 + rng.integers(
            0, 190, 4, np.uint8
        )
        pixels[..., 3] = np.clip(2000 * (1 - np.hypot(across, down)), 0, 255)
        kinds.append(make_art("thing", encode(pixels)))
    with campaign.step("Furnish") as edit:
        for place, laid in enumerate(cutouts.lay_art(campaign, scene_id, kinds * 5, (0, 0))):
            tier = "under" if place < 250 else "over" if place < 290 else "roof"
            x, y = rng.uniform((2900, 3100), (5300, 5000)).tolist()
            size = rng.uniform(400, 600, 2) if tier == "roof" else rng.uniform(80, 260, 2)
            edit.put(replace(laid, tier=tier, pose=Pose(x, y, *size.tolist(), place * 37 % 360)))


def spent_on(act):
    """Milliseconds from an act to the finished paint of both windows."""
    begun = time.process_time()
    act()
    for _ in range(3):
        QApplication.processEvents()
    return 1000 * (time.process_time() - begun)


def test_drags_among_300_pictures(start, campaign_path, capsys):  # noqa: F811
    crowded(campaign_path)
    gm = start(campaign_path)
    players = gm.open_players()
    for window in (gm.window, players):
        window.resize(SCREEN)
    handle, campaign = gm.window.windowHandle(), gm.campaign

    def spot(place):
        return gm._where(gm.point(place))[1]

    def frames(button, begin):
        gm.settle()
        QTest.mousePress(handle, button, PLAIN, begin)
        gm.settle()
        took = [spent_on(lambda o=o: move(handle, begin + o, button)) for o in CIRCLE[:100]]
        gm.press("Escape")
        QTest.mouseRelease(handle, button, PLAIN, begin)
        return took

    def drops():
        took = []
        for here, there in [((41, 41), (43, 40)), ((43, 40), (41, 41))] * 4:
            QTest.mousePress(handle, LEFT, PLAIN, spot(at(*here)))
            QTest.mouseMove(handle, to := spot(at(*there)))
            gm.settle()
            took.append(spent_on(lambda to=to: QTest.mouseRelease(handle, LEFT, CTRL, to)))
        return took

    times = {(what, count): [] for what in ("drag", "pan", "drop") for count in (0, 300)}
    furnish(campaign, gm.window.focus.scene_id)
    for _ in range(3):
        times["drag", 300] += frames(LEFT, spot(at(41, 41)))
        campaign.undo()
        assert not campaign.find(Cutout)
        times["drag", 0] += frames(LEFT, spot(at(41, 41)))
        campaign.redo()
    table = next(c for c in campaign.find(Cutout) if not gm.canvas.pieces.at(QPointF(*c.pose.at)))
    gm.window.focus.cutouts_wanted.emit([table.id])
    times["a picture's drag", 300] = frames(LEFT, spot(table.pose.at))
    gm.press("Escape")
    for count in (300, 0):
        times["drop", count] = drops()
        times["pan", count] = frames(RIGHT, spot(at(41, 41)))
        if count:
            cutouts.delete_cutouts(campaign, [each.id for each in campaign.find(Cutout)])
    means = {key: float(np.mean(each)) for key, each in times.items()}
    with capsys.disabled():
        for (what, count), mean in means.items():
            print(f"\n{what} among {count} pictures: {mean:.2f} ms", end="")
    assert means["drag", 300] <= 1.2 * means["drag", 0]
    assert means["a picture's drag", 300] <= 1000 / 60


def art_folder(folder, count):
    rng = Random(count)
    for number in range(count):
        thing = rng.choice(THINGS)
        place = folder / f"Pack {number // 1000}" / f"{thing.title()}s"
        place.mkdir(parents=True, exist_ok=True)
        name = f"{thing}_{'_'.join(rng.sample(KINDS, 2))}_{number}_{rng.randint(1, 3)}x2.png"
        (place / name).write_bytes(shape())
    return folder


def test_searching_20_000_pictures_and_2_000(start, campaign_path, tmp_path, capsys):  # noqa: F811
    gm = start(campaign_path)
    page = gm.window.findChild(ArtPage)
    gm.press("Ctrl+Shift+A")
    typed = [query[: end + 1] for query in QUERIES for end in range(len(query))]
    folders = {count: art_folder(tmp_path / str(count), count) for count in (2_000, 20_000)}
    keys, searches, indexing = ({count: [] for count in folders} for _ in range(3))
    for _, (count, folder) in product(range(2), folders.items()):
        begun = time.process_time()
        index = ArtIndex(survey([folder]).pictures)
        indexing[count].append(time.process_time() - begun)
        for text in typed:
            timer = timeit.Timer(
                lambda i=index, t=text: i.search(t).first(120), timer=time.process_time
            )
            searches[count].append(min(timer.repeat(3, 10)) * 100)
        Preferences().keep_art_folders([folder])
        page.look_again()
        gm.settle()
        for query in QUERIES:
            page.search.clear()
            for letter in query:
                gm.settle()
                begun = time.thread_time()  # the window's own; thumbnails are made on another
                spent_on(lambda letter=letter: gm.type(letter))
                keys[count].append(1000 * (time.thread_time() - begun))
    with capsys.disabled():
        for count in folders:
            print(
                f"\n{count:,} pictures: indexed in {min(indexing[count]):.2f} s;"
                f" a search {np.mean(searches[count]):.3f} ms; a key {np.mean(keys[count]):.1f} ms"
            )
    assert np.mean(searches[20_000]) <= 2 * np.mean(searches[2_000])
    assert np.mean(keys[20_000]) <= 2 * np.mean(keys[2_000])
