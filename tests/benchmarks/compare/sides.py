"""One side of a comparison: whose code runs, on which campaign, in a home of its own."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.compare import cache

SCREENS = [
    {"name": name, "x": left, "y": 0, "width": 1920, "height": 1080, "logicalDpi": 96}
    for name, left in (("Laptop", 0), ("Projector", 1920))
]
NOT_A_USERS = "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX", "OPENBLAS_NUM_THREADS"


class Failed(Exception):
    """A side gave a wrong result, or none."""


def compiled(tree):
    """Return a tree with its bytecode written, as an installed program has it."""
    for folder in (*(tree / each for each in cache.PACKAGES), Path(__file__).parent):
        compileall.compile_dir(folder, quiet=1)
    return tree


class Side:
    def __init__(self, tree, size, folder, options):
        self.tree = tree
        self.folder = folder
        self.options = options
        self.campaign = folder / "Night.campaign"
        self._size = size
        (folder / "screens.json").write_text(json.dumps({"screens": SCREENS}))
        self._environment = {k: v for k, v in os.environ.items() if k not in NOT_A_USERS} | {
            "PYTHONPATH": f"{tree}{os.pathsep}{cache.PROJECT}",
            "LANTERN_TABLE_HOME": str(folder / "home"),
            "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
            "PULSE_SERVER": f"unix:{folder / 'no-speakers'}",  # or the dice would be heard
        }

    def start_afresh(self, with_tiles=True):
        """Put back the campaign and the default settings."""
        home = self.folder / "home"
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        if with_tiles:
            (home / "cache").symlink_to(cache.tiles_for(self.tree))
        # SQLite would play the journal of a run that was killed into the fresh copy.
        Path(f"{self.campaign}-journal").unlink(missing_ok=True)
        shutil.copy(cache.campaign(self._size), self.campaign)

    def python(self, *words, **streams):
        command = [sys.executable, *map(str, words)]
        return subprocess.Popen(
            command, cwd=self.folder, env=self._environment, text=True, **streams
        )

    @contextmanager
    def running(self, job, **more):
        """Start the real program with a job inside it, and end it afterwards."""
        order = {
            "job": job,
            "campaign": str(self.campaign),
            "is_release": self.tree != cache.PROJECT,
            "tree": str(self.tree),
            "cpu": self.options.cpu,
            "profile": self.options.profile_path,
            "launched": time.monotonic(),
            **more,
        }
        words = "-m", "tests.benchmarks.compare.inside.launch", json.dumps(order)
        with self.python(*words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Program(process, "release" if order["is_release"] else "today")
            finally:
                process.kill()


class Program:
    """A running side, which is spoken to in lines of JSON."""

    def __init__(self, process, name):
        self.process = process
        self._name = name

    def answer(self):
        line = self.process.stdout.readline()
        answer = json.loads(line) if line else {"failed": "the program ended"}
        if "failed" in answer:
            raise Failed(f"{self._name}: {answer['failed']}")
        return answer

    def ask(self, **question):
        print(json.dumps(question), file=self.process.stdin, flush=True)
        return self.answer()
