"""What benchmarks share."""

import subprocess
from pathlib import Path

import pytest

from tests.benchmarks.compare.cache import RELEASE


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A work tree of the first release."""
    tree = tmp_path_factory.mktemp("release") / "tree"
    worktree = ["git", "-C", Path(__file__).parent, "worktree"]
    if subprocess.run([*worktree, "add", "-q", "--detach", tree, RELEASE], check=False).returncode:
        pytest.skip("The release is not in this checkout's history.")
    yield tree
    subprocess.run([*worktree, "remove", "--force", tree], check=True)


@pytest.fixture(autouse=True)
def no_speakers(tmp_path, monkeypatch):
    """Keep the sounds of dice and doors from the computer's sound server."""
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path / 'no-speakers'}")
