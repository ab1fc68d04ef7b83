import json
import subprocess
import sys
import time
from statistics import median

import pytest

from tests.benchmarks.pictures import painted_map
from vtt.session.demo import create_demo


@pytest.fixture(autouse=True)
def compiled(tmp_path, monkeypatch):
    """As an installed program is: the first run leaves its bytecode for the others."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "bytecode"))


def run(*words):
    begun = time.perf_counter()
    command = [sys.executable, "-m", "tests.benchmarks.programs", *map(str, words)]
    figures = json.loads(
        subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    )
    return figures | {"whole": time.perf_counter() - begun}


def test_start_to_first_paint(tmp_path, capsys):
    create_demo(path := tmp_path / "Demo.campaign").close()
    pairs = [(run("bare")["whole"], run("start", path)["whole"]) for _ in range(10)][1:]
    bare, ours = map(median, zip(*pairs, strict=True))
    with capsys.disabled():
        print(f"\nstart: {ours:.2f} s; a bare window: {bare:.2f} s; ratio {ours / bare:.1f}")


def test_a_16000_px_jpeg(campaign_path, tmp_path, capsys):
    (path := tmp_path / "huge.jpg").write_bytes(painted_map(16_000))
    qt, ours = run("qt_decodes", path)["seconds"], run("imports", campaign_path, path)
    with capsys.disabled():
        print(f"\n{path.stat().st_size / 1e6:.0f} MB JPEG. Qt decodes it in {qt:.2f} s")
        print(f"first picture: {ours['first']:.2f} s, {ours['first'] / qt:.2f} of that")
        print(f"tiles: {ours['tiles']:.1f} s; peak memory {ours['peak']:.0f} MB")
