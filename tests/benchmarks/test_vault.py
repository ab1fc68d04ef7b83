"""A vault of 2,500 notes against one of 250: importing it, and working among its notes."""

import gc
import time
from itertools import pairwise
from statistics import median

from PySide6.QtCore import QTimer

from tests.benchmarks.test_campaigns import timed
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.vtt.vaults import import_folder, large_vault
from vtt.operations import notes
from vtt.operations.scenes import add_blank_scene
from vtt.records.notes import Note
from vtt.session.opening import create_campaign


def test_ten_times_the_notes(tmp_path, capsys):
    vaults = {count: large_vault(tmp_path / f"Vault {count}", count) for count in (250, 2500)}
    runs = {count: [] for count in vaults}
    for run in range(4):
        for count, vault in vaults.items():
            with create_campaign(tmp_path / f"{count}-{run}.campaign", "d20") as campaign:
                gc.collect()
                begun = time.process_time()
                elapsed = timed(import_folder, campaign, vault)
                runs[count].append((elapsed, (time.process_time() - begun) * 1000))
                assert len(campaign.find(Note)) == count
    with capsys.disabled():
        for place, clock in enumerate(("elapsed", "processor")):
            small, large = (median(run[place] for run in each[1:]) for each in runs.values())
            print(f"\nimport, {clock}: {small:.0f} and {large:.0f} ms, {large / small:.1f} times")


def test_the_window_with_2500_notes(start, tmp_path, capsys):  # noqa: F811
    vault = large_vault(tmp_path / "Vault", 2500)
    with create_campaign(tmp_path / "c.campaign", "d20") as campaign:
        add_blank_scene(campaign)
    gm = start(campaign.path)
    ticks = []
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    gm.drop_files(vault)
    gm.qtbot.waitUntil(lambda: len(gm.campaign.find(Note)) == 2500, timeout=120_000)
    gm.qtbot.wait(50)
    timer.stop()
    gm.come_back()
    pane = gm.window.notes
    note = gm.campaign.find(Note)[7]
    figures = {"longest pause of the import": max(b - a for a, b in pairwise(ticks)) * 1000}
    figures["Ctrl+K, the first time"] = timed(gm.press, "Ctrl+K")
    figures["a key in it"] = median(timed(gm.type, key) for key in "tower")
    gm.press("Escape")
    gm.come_back()
    gm.press("Ctrl+F")
    figures["a key of a search"] = median(timed(gm.type, key) for key in "old tower")
    pane.search.clear()
    gm.click(gm.row(pane.shelf, 0))
    figures["opening a folder of 500"] = timed(gm.press, "Return")
    figures["opening a note"] = timed(gm.window.focus.open, note)
    pane.page.set_editing(True)
    figures["a key of a link"] = median(timed(gm.type, key) for key in "[[Place")
    figures["saving"] = timed(pane.page.commit)
    figures["renaming"] = timed(notes.rename_note, gm.campaign, note.id, "Elsewhere")
    with capsys.disabled():
        print("", *(f"{name}: {figure:.0f} ms" for name, figure in figures.items()), sep="\n")
