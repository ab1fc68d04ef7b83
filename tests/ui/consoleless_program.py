"""The real program as its icon starts it. It notes how its other processes answer."""

import json
import sys
from pathlib import Path
from queue import SimpleQueue

from PySide6.QtCore import QTimer

from tests.vtt.lab.test_lab import duel
from ui.audio.messages import UseDevice
from ui.audio.process import SoundProcess
from ui.cli.main import desktop
from ui.window.shell import Shell
from vtt.lab.workers import Lab


def try_processes(window):
    found = {"has_console": sys.stdout is not None}
    try:
        with Lab(aside=True) as lab:
            *_, tally = lab.run(duel({}, {}), 3, seed=0)
        found["fights"] = tally.runs
        reports = SimpleQueue()
        sound = SoundProcess(window.context.live.campaign.files.reader, reports.put)
        sound.send(UseDevice(None))
        found["sound"] = type(reports.get(timeout=120)).__name__
        sound.close()
    finally:
        Path(sys.argv[1]).with_suffix(".json").write_text(json.dumps(found))
        window.close()


def start(shell, campaign, start=Shell.start):
    window = start(shell, campaign)
    QTimer.singleShot(0, lambda: try_processes(window))
    return window


if __name__ == "__main__":
    Shell.start = start
    sys.exit(desktop())
