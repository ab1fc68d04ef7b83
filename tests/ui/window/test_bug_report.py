"""The bug report tells where the code failed, and nothing of the campaign or its owner."""

import getpass
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QApplication

from rules.errors import Refusal
from ui.startup.error_reports import reporting
from vtt.disk.last_error import crash_log, last_crash, last_error
from vtt.operations.notes import add_note

# It is run from a folder that is named after its owner, and crashes in a thread with a name.
CRASHING = """
import faulthandler, threading
from ui.startup.error_reports import reporting

def zanzibar_plot():
    faulthandler._sigsegv()

threading.current_thread().name = "Zanzibar"
with reporting(print):
    threading.Thread(target=zanzibar_plot).run()
"""


def fail_with_planted_text(campaign, folder):
    try:
        try:
            (folder / "Zanzibar the traitor.png").read_bytes()
        except OSError as error:
            error.add_note("Zanzibar did it")
            raise KeyError('Zanzibar\n  File "zanzibar.py", line 1 in zanzibar') from error
    except KeyError:
        script = compile(
            "def zanzibar(): int('Zanzibar')\nzanzibar()", "/home/zanzibar/a.py", "exec"
        )
        exec(script, {"__name__": "zanzibar", "campaign": campaign})


def test_the_report_has_the_last_error_and_crash_and_no_planted_text(gm, tmp_path):
    gm.command("bug report")
    clean = QApplication.clipboard().text()
    assert "Last error: none" in clean and "Last crash: none" in clean
    assert f"Qt {qVersion()}" in clean and re.search(r"Display 1: \d+x\d+", clean)

    script = tmp_path / "Zanzibar" / "zanzibar.py"
    script.parent.mkdir()
    script.write_text(CRASHING)
    root = Path(__file__).parents[3]
    surroundings = os.environ | {"PYTHONPATH": str(root), "PYTHONFAULTHANDLER": ""}
    crashed = subprocess.run([sys.executable, script], env=surroundings, capture_output=True)
    assert crashed.returncode and "Zanzibar" in crash_log().read_text()

    add_note(gm.campaign, "Zanzibar")
    shown = []
    with reporting(shown.append):
        try:
            fail_with_planted_text(gm.campaign, tmp_path)
        except ValueError:
            sys.excepthook(*sys.exc_info())
    assert "Zanzibar" in shown[0]

    gm.command("bug report")
    report = QApplication.clipboard().text()
    error, crash = report.split("Last error:")[1].split("Last crash:")
    kinds = [line for line in error.splitlines()[1:] if line and not line.startswith(" ")]
    assert kinds == ["ValueError", "from KeyError", "from FileNotFoundError ENOENT"]
    assert re.search(r"test_bug_report:\d+ in fail_with_planted_text", error)
    assert re.search(r"threading:\d+ in run", crash)
    assert "copied" in gm.message
    for private in ("zanzibar", "mara", "ghoul", gm.campaign.path.name, tmp_path.name, "\\"):
        assert private.lower() not in report.lower()
    assert "/" not in error + crash
    for name in (getpass.getuser(), socket.gethostname()):
        assert name not in re.findall(r"[\w.-]+", error + crash)


def test_an_error_that_ends_the_start_is_kept_and_a_refusal_is_not():
    with pytest.raises(Refusal), reporting(print):
        raise Refusal("Zanzibar is open elsewhere.")
    assert last_error() == ""
    with pytest.raises(ZeroDivisionError), reporting(print):
        raise ZeroDivisionError("Zanzibar")
    assert last_error().splitlines()[1] == "ZeroDivisionError"


def test_a_crash_on_windows_is_read_and_only_the_latest():
    crash_log().parent.mkdir(parents=True)
    crash_log().write_bytes(
        b"Fatal Python error: Zanzibar\r\n\r\n"
        b"Windows fatal exception: access violation\r\n\r\n"
        b"Thread 0x01 (most recent call first):\r\n"
        b'  File "C:\\Python\\Lib\\threading.py", line 3 in wait\r\n\r\n'
        b"Current thread 0x02 [Zanzibar] (most recent call first):\r\n"
        b'  File "C:\\Users\\vtt\\Zanzibar\\ui\\players\\window.py", line 7 in paintEvent\r\n'
        b'  File "C:\\Users\\Z\\xe4nzibar\\start.py", line 1 in <module>\r\n\xff'
    )
    assert last_crash().splitlines()[1:] == [
        "access violation",
        "  ui.players.window:7 in paintEvent",
        "  (other code)",
    ]
