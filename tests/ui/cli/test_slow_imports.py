"""What the start, a roll and the help must do without, since importing it is most of their time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ui.startup.preloading import PUT_OFF
from vtt.session.opening import create_campaign

NOT_FOR_A_ROLL = {
    *("PySide6", "sqlalchemy", "numpy", "lark", "msgspec", "regex", "vtt"),
    *("dataclasses", "inspect", "pathlib", "json", "difflib", "ctypes"),
}
NOT_UNTIL_WANTED = {
    *("qtpy", "qtawesome", "pyqtgraph", "alembic", "sqlalchemy.orm", "lark", "regex", "tomlkit"),
    *("openpyxl", "pypdfium2", "chardet", "pyvips", "wakepy", "PySide6.QtMultimedia"),
    *("sqlalchemy.dialects.postgresql", "ui.features.lab.page", "rules.systems.audnd.actions"),
}
NOT_AT_THE_START = {*NOT_UNTIL_WANTED, *PUT_OFF, "markdown_it", "vtt.importers.foundry"}

COMMAND = """
import atexit, sys
atexit.register(lambda: print("\\n", *sys.modules))
from ui.cli.main import main
main()
"""
# Lists the modules once the window is painted, and again after the idle moments that follow.
START = """
import sys
from ui.cli.main import main
from ui.startup import qt_import

def run_a_little(app):
    from ui.startup.preloading import PUT_OFF, importing
    for _ in range(4):
        app.processEvents()
    assert "feature" not in __import__.__name__, "PySide reads the source of each import"
    print(*sys.modules)
    assert len(list(importing(PUT_OFF, set()))) > 100, "the pieces are long"
    print(*sys.modules)
    app.closeAllWindows()

def import_qt(real=qt_import.import_qt):
    real()
    from PySide6.QtWidgets import QApplication
    QApplication.exec = run_a_little

qt_import.import_qt = import_qt
main()
"""


def modules_listed(script, *arguments):
    """Return the modules on each line that a script prints."""
    printed = subprocess.check_output(
        [sys.executable, "-c", script, *arguments],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        text=True,
    )
    return [set(line.split()) for line in printed.splitlines()]


@pytest.mark.parametrize(
    ("words", "needed"), [("roll 4d6kh3+2 Might", "rules.dice.roll"), ("--help", "ui.cli.commands")]
)
def test_a_roll_and_the_help_import_next_to_nothing(words, needed):
    loaded = modules_listed(COMMAND, *words.split())[-1]
    assert needed in loaded
    assert not NOT_FOR_A_ROLL & loaded


def test_a_dropped_picture_waits_for_no_reader_of_documents():
    (loaded,) = modules_listed("import sys, ui.features.imports.queue; print(*sys.modules)")
    assert "vtt.importers.plain_picture" in loaded
    assert not {"vtt.importers.foundry", "vtt.text.found_tables", "vtt.importers.pdf_text"} & loaded


def test_the_start_leaves_much_for_later(tmp_path):
    path = tmp_path / "new.campaign"
    create_campaign(path, "d20").close()
    at_the_start, later = modules_listed(START, path)
    assert "ui.features.sheet.pane" in at_the_start
    assert not NOT_AT_THE_START & at_the_start
    assert set(PUT_OFF) <= later
    assert not NOT_UNTIL_WANTED & later
