import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("ui", "vtt", "rules", "resources")


def test_the_layer_check_catches_each_kind_of_wrong_import(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    wrong = {
        "rules/turns.py": "import vtt.grid",
        "vtt/clock.py": "import PySide6",
        "ui/table.py": "import sqlalchemy",
        "ui/projector/overlays.py": "import vtt.campaign",
    }
    for name, line in wrong.items():
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")
    linter = shutil.which("lint-imports", path=Path(sys.executable).parent)
    result = subprocess.run(
        [linter, "--no-cache"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert (result.returncode, result.stdout.count("BROKEN")) == (1, len(wrong))
