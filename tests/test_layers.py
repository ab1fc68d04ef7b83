import ast
import shutil
import subprocess
import sysconfig
import tomllib
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from tests.platforms import not_under_wine

ROOT = Path(__file__).parents[1]
PACKAGES = ("ui", "vtt", "rules", "resources")
# By contract: a file, and an import in it that breaks the contract.
WRONG_IMPORTS = {
    "Imports only point down": ("rules/words.py", "vtt.geometry.grid"),
    "Only ui knows Qt": ("vtt/session/players_presenter.py", "PySide6"),
    "Only the store knows SQL": ("ui/state/focus.py", "sqlalchemy"),
    "The layers of rules": ("rules/actions/odds.py", "rules.combat.attack_choice"),
    "The layers of vtt": ("vtt/board/reach.py", "vtt.campaign.campaign"),
    "The layers of ui": ("ui/canvas/guides.py", "ui.window.shell"),
    "No feature imports another": ("ui/features/dice/tray.py", "ui.features.log.pane"),
    "The window knows no particular feature": ("ui/window/help.py", "ui.features.log.pane"),
    "What draws for the players cannot reach the campaign": ("ui/players/lens.py", "vtt.records"),
    "The server cannot reach the campaign": ("vtt/server/routes.py", "vtt.records"),
}

needs_linter = not_under_wine("import-linter is not installed there")


@pytest.fixture
def source(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    return tmp_path


def add_line(path, line):
    with path.open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")


def broken_contracts(folder):
    linter = shutil.which("lint-imports", path=sysconfig.get_path("scripts"))
    result = subprocess.run(
        [linter, "--no-cache"], cwd=folder, capture_output=True, encoding="utf-8"
    )
    lines = result.stdout.splitlines()
    return {line.split(" BROKEN")[0] for line in lines if " BROKEN" in line}


def imports_by_module(folder):
    """Every import of every module, wherever in the file it stands."""
    graph = {}
    for path in (path for name in PACKAGES for path in (folder / name).rglob("*.py")):
        imported = graph[".".join(path.relative_to(folder).with_suffix("").parts)] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
                imported.update(f"{node.module}.{alias.name}" for alias in node.names)
    return graph


@needs_linter
def test_each_contract_is_broken_by_its_kind_of_wrong_import(source):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = {each["name"] for each in settings["tool"]["importlinter"]["contracts"]}
    assert contracts == set(WRONG_IMPORTS)
    assert broken_contracts(source) == set()
    for name, module in WRONG_IMPORTS.values():
        add_line(source / name, f"import {module}")
    assert broken_contracts(source) == contracts


@needs_linter
def test_a_module_outside_the_layers_breaks_its_package(source):
    for package in ("rules", "vtt", "ui"):
        (source / package / "loose.py").touch()
    assert broken_contracts(source) == {f"The layers of {each}" for each in ("rules", "vtt", "ui")}


def test_no_modules_import_each_other_even_for_types(source):
    TopologicalSorter(imports_by_module(source)).prepare()
    add_line(source / "vtt/board/board.py", "if TYPE_CHECKING: from vtt.board.reach import Reach")
    with pytest.raises(CycleError):
        TopologicalSorter(imports_by_module(source)).prepare()
