"""What is slow to make, and is kept between runs: the release, pictures and campaigns."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import platformdirs

RELEASE = "d8fc120"
PROJECT = Path(__file__).parents[3]
PACKAGES = "ui", "vtt", "rules", "resources"
FOLDER = platformdirs.user_cache_path("lantern-table-benchmarks", appauthor=False)


def fingerprint(*things):
    return hashlib.sha256(repr(things).encode()).hexdigest()[:12]


def scratch():
    """Return a temporary folder on the disk. The system's own may be in memory."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix="run-", dir=FOLDER)


def kept(name, make):
    """Return the path of that name, having `make` write it if it is not there yet."""
    path = FOLDER / name
    if not path.exists():
        print(f"Making {path}", file=sys.stderr)
        with scratch() as folder:
            make(new := Path(folder, name))
            with suppress(OSError):  # another run has made that folder meanwhile
                new.rename(path)
    return path


def release_tree():
    """Return the release's packages. Its tests are left out, so that ours can be imported."""

    def check_out(tree):
        tree.mkdir()
        git = ["git", "-C", PROJECT, "--work-tree", tree]
        own_index = os.environ | {"GIT_INDEX_FILE": str(tree.parent / "index")}
        subprocess.run([*git, "restore", "--source", RELEASE, *PACKAGES], env=own_index, check=True)

    return kept(RELEASE, check_out)


def picture(side):
    def paint(path):
        from tests.benchmarks.pictures import painted_map

        path.write_bytes(painted_map(side))

    return kept(f"map-{side}.jpg", paint)


def campaign(size):
    """Return a campaign of format 1, which the release's own code has made."""

    def fill(path):
        tree = release_tree()
        environment = os.environ | {
            "PYTHONPATH": f"{tree}{os.pathsep}{PROJECT}",
            "LANTERN_TABLE_HOME": str(path.parent),
        }
        words = [path, json.dumps(asdict(size)), picture(8192), picture(4096)]
        command = [sys.executable, "-m", "tests.benchmarks.compare.filling", *words]
        subprocess.run(command, cwd=tree, env=environment, check=True)

    recipe = Path(__file__).with_name("filling.py").read_bytes()
    return kept(f"{fingerprint(size, recipe)}.campaign", fill)


def tiles_for(tree):
    """Return a folder for a side's tiles. It is a new one once the code that makes them changes."""
    sources = sorted(tree.glob("vtt/**/*tiles*.py"))
    folder = FOLDER / f"tiles-{fingerprint(*(each.read_bytes() for each in sources))}"
    folder.mkdir(exist_ok=True)
    return folder
