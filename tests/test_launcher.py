import runpy
import subprocess
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PACKAGING = Path(__file__).parents[1] / "packaging"


@pytest.fixture
def install(monkeypatch):
    """Run the launcher's installing against a pip that ends with the given statuses."""

    def run(*statuses):
        commands = []

        def pip(command):
            commands.append(command)
            return statuses[len(commands) - 1]

        monkeypatch.setattr(subprocess, "call", pip)
        launcher = runpy.run_path(str(PACKAGING / "launch.py"))
        launcher["install_packages"](PACKAGING / "requirements-dev.txt")
        return commands

    return run


def test_the_tested_versions_are_tried_first_and_nothing_is_compiled(install):
    (command,) = install(0)
    assert str(PACKAGING / "requirements-dev.txt") in command
    assert "--only-binary=:all:" in command


def test_where_they_are_not_built_the_same_packages_are_taken_at_any_version(install):
    _, command = install(1, 0)
    assert {"PySide6_Essentials", "pytest", 'jeepney; sys_platform == "linux"'} <= set(command)
    assert "--requirement" not in command


def test_when_nothing_installs_the_advice_is_not_only_of_the_network(install):
    with pytest.raises(SystemExit, match=r"not built for Python 3\."):
        install(1, 1)


@pytest.mark.parametrize("python", ["3.11", "3.14", "3.15", "3.16"])
def test_each_python_has_one_pin_of_numpy(python):
    lines = (PACKAGING / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line.startswith("numpy")]
    assert len([each for each in pins if each.marker.evaluate({"python_version": python})]) == 1
