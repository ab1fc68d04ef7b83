"""Kills the program at a random moment, and then looks at what is left."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import numpy as np
import pytest

from tests.helpers import encode, points, save, universal
from tests.kills.victim import state_of
from tests.vtt.next_format import pretend_next_format
from ui.cli.main import main
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftWall
from vtt.operations.scenes import add_scene
from vtt.session.demo import create_demo
from vtt.session.opening import open_campaign
from vtt.store.backups import BackupFolder

WORK = {"edits": 1.5, "imports": 2.5, "upgrades": 0.3}  # and how many seconds each may run


def prepare(folder, work):
    with create_demo(folder / "Killed.campaign") as campaign:
        count = 20_000 if work == "upgrades" else 200  # so that an upgrade takes a while
        scene, walls = campaign.current_scene(), [DraftWall((n, 0), (n, 9)) for n in range(count)]
        add_scene(campaign, Draft("Many walls", 20_000, 100, Grid(100), walls=walls, sight=False))
        campaign.look_at(scene.id)
    (maps := folder / "maps").mkdir()
    noise = np.random.default_rng(0).integers(0, 255, (1800, 1800, 3), np.uint8)
    (maps / "noise.png").write_bytes(encode(noise))  # more than one transaction's worth
    line = points(*((1 + n / 500, 1 + n % 2) for n in range(3000)))
    save(maps / "walls.dd2vtt", universal(line_of_sight=[line]))
    (maps / "roster.csv").write_text("Name\n" + "\n".join(f"Hero {n}" for n in range(50)))
    return folder


def kill_and_check(prepared, folder, work, seed):
    """Gives how many states were confirmed, and whether the kill cut a transaction short."""
    rng = Random(seed)
    path = shutil.copytree(prepared, folder) / "Killed.campaign"
    journal = Path(f"{path}-journal")
    with open_campaign(path) as campaign:
        states = [state_of(campaign)]
    command = [sys.executable, "-m", "tests.kills.victim", path, work, str(seed)]
    with (
        (folder / "errors").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as program,
    ):
        first = program.stdout.readline()
        time.sleep(rng.uniform(0, WORK[work]))
        # Writing is a small share of the time, so every other kill waits for it.
        patience = time.monotonic() + 1
        while seed % 2 and not journal.exists() and time.monotonic() < patience:
            time.sleep(0.0002)
        running = program.poll() is None
        program.kill()
        said = [first, *program.stdout]
    complaints = (folder / "errors").read_text()
    assert running and "Traceback" not in complaints, complaints
    states += [line.strip() for line in said if len(line) == 65]
    cut_short = journal.exists()
    with pytest.MonkeyPatch.context() as patch:
        if work == "upgrades":
            pretend_next_format(folder / "migrations", patch.setattr)
        assert main(["check", str(path)]) == 0
        for backup in BackupFolder.of(path).backups()[-1:]:
            backup.restore(restored := backup.free_path())
            assert main(["check", str(restored)]) == 0
        assert states[-1] in _this_and_neighbours(path)
    shutil.rmtree(folder)
    return len(states) - 2 if work != "upgrades" else 0, cut_short


def _this_and_neighbours(path):
    """One more step may have been saved that there was no time to confirm."""
    with open_campaign(path) as campaign:
        yield state_of(campaign)
        for there, back in ((campaign.undo, campaign.redo), (campaign.redo, campaign.undo)):
            if there():
                yield state_of(campaign)
                back()
