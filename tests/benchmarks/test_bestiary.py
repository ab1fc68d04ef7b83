"""A bestiary of 5,000 rows against one of 500: the import, and the window meanwhile and after."""

import gc
import json
import time
from itertools import pairwise
from statistics import median

import pytest
from PySide6.QtCore import QTimer

from tests.benchmarks.test_campaigns import timed
from tests.helpers import at
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.vtt.rosters import bestiary_rows, take, workbook
from vtt.importers.rosters.cells import as_csv
from vtt.operations import scenes, sheets
from vtt.queries.characters import library
from vtt.session.opening import create_campaign


def as_json(rows):
    return json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]).encode()


WRITERS = {"csv": as_csv, "xlsx": workbook, "json": as_json}


@pytest.mark.parametrize("kind", WRITERS)
def test_ten_times_the_rows(tmp_path, capsys, kind):
    files = {count: WRITERS[kind](bestiary_rows(count)) for count in (500, 5000)}
    runs = {count: [] for count in files}
    for run, count in enumerate([*files] * 4):
        with create_campaign(tmp_path / f"{run}.campaign", "d20") as campaign:
            gc.collect()
            gc.freeze()  # as the program does at its start
            begun = time.process_time()
            found, _ = take(campaign, files[count])
            runs[count].append(time.process_time() - begun)
            assert len(found) == count
    small, large = (median(each[1:]) for each in runs.values())
    with capsys.disabled():
        print(f"\n{kind}: {small:.2f} and {large:.2f} s of processor, {large / small:.1f} times")
    assert large <= 12 * small


def test_the_window_during_and_after(start, tmp_path, capsys):  # noqa: F811
    (path := tmp_path / "bestiary.csv").write_bytes(as_csv(bestiary_rows(5000)))
    with create_campaign(tmp_path / "game.campaign", "d20") as campaign:
        scenes.add_blank_scene(campaign)
    gm = start(campaign.path)
    ticks = []
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    figures = {"from the drop to the preview": timed(gm.drop_files, path)}
    preview = gm.dialog()
    timer.start()
    figures["from Import to the end"] = timed(lambda: (gm.push("Import", preview), gm.settle()))
    timer.stop()
    assert len(library(gm.campaign)) == 5000
    figures["the longest wait for an event"] = 1000 * max(b - a for a, b in pairwise(ticks))
    gm.come_back()
    pane = gm.window.library

    def shown(work, *arguments):
        return timed(lambda: (work(*arguments), gm.window.repaint()))

    typed = [shown(pane.search.setText, text) for text in ("b", "be", "4", "49", "4999", "") * 3]
    figures["a letter in Find, at worst"] = max(typed)
    figures["dragging one onto the map"] = timed(gm.drag_from_library, "Beast 4999", at(3, 3))
    hurt = (sheets.type_value, gm.campaign, gm.id("Beast 4999 1"), "hp", "-1")
    figures["a wound to it"] = median(shown(*hurt) for _ in range(9))
    for _ in range(10):
        gm.campaign.undo()
    figures["undoing the import"] = shown(gm.campaign.undo)
    assert pane.shelf.count() == 0
    with capsys.disabled():
        print("".join(f"\n{name}: {taken:.0f} ms" for name, taken in figures.items()))
