"""The installers' scripts, on a stand-in for the bundle. The workflow tries the real downloads."""

import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.platforms import only_on_linux

ROOT = Path(__file__).parents[1]
PACKAGING = ROOT / "packaging"


@pytest.fixture
def builder():
    return runpy.run_path(str(PACKAGING / "installer" / "build_installer.py"))


@pytest.fixture
def dist(tmp_path):
    """A bundle whose two programs print their name and arguments."""
    bundle = shutil.copytree(PACKAGING / "bundle" / "linux", tmp_path / "dist" / "lantern-table")
    for name in ("vtt", "lantern-table"):
        (bundle / name).write_text(f"#!/bin/sh\nprintf '%s|' {name} \"$@\"\n")
        (bundle / name).chmod(0o755)
    (bundle / "lantern-table.svg").touch()
    bundle.with_suffix(".png").touch()
    return bundle.parent


def test_no_installer_is_built_without_the_licence_of_qt(builder, dist):
    with pytest.raises(SystemExit, match="LICENCE_TEXTS"):
        builder["main"](["--dist", str(dist)])


@only_on_linux("an AppImage runs only on Linux")
def test_an_app_image_opens_a_campaign_runs_commands_and_installs_itself(builder, dist, tmp_path):
    app_run = builder["app_dir"](dist, tmp_path / "AppDir") / "AppRun"
    home = tmp_path / "a home"
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}

    def run(*command):
        return subprocess.check_output(command, env=environment, text=True)

    assert run(app_run, "My game.campaign") == "lantern-table|My game.campaign|"
    assert run(app_run, "vtt", "roll", "d6 + 1") == "vtt|roll|d6 + 1|"

    run(app_run, "--install")
    shutil.rmtree(app_run.parent)
    program = home / ".local/lib/lantern-table"
    entry = (home / ".local/share/applications/lantern-table.desktop").read_text()
    assert f'Exec="{program}/lantern-table" %f' in entry
    assert run(home / ".local/bin/vtt", "info") == "vtt|info|"

    run(program / "install.sh", "--remove")
    assert not program.exists()
    assert not list(home.rglob("lantern-table*"))


def test_the_manual_names_the_systems_and_pythons_whose_wheels_are_checked():
    check = runpy.run_path(str(PACKAGING / "check_wheels.py"))
    page = (ROOT / "docs" / "using" / "installing.md").read_text(encoding="utf-8")
    *pythons, newest = check["PYTHONS"]
    assert f"Python {', '.join(pythons)} and {newest}" in page
    assert f"| Intel and Apple silicon | {check['OLDEST_MACOS'].removesuffix('.0')} |" in page
    for processor in ("x86-64", "ARM"):
        glibc = check["SYSTEMS"][f"Linux on {processor}"].rpartition("_")[2]
        assert f"| Linux | {processor} | glibc 2.{glibc} " in page
