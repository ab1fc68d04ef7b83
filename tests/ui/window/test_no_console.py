import json
import subprocess
import sys
from pathlib import Path

from tests.platforms import only_on_windows


@only_on_windows("only Windows starts a program with no standard streams")
def test_the_lab_and_the_sound_start_without_a_console(campaign_path):
    windowed = Path(sys.executable).with_name("pythonw.exe")
    command = [windowed, "-m", "tests.ui.consoleless_program", campaign_path]
    ran = subprocess.run(command, creationflags=subprocess.DETACHED_PROCESS, timeout=180)
    found = json.loads(campaign_path.with_suffix(".json").read_text())
    assert (ran.returncode, found) == (0, {"has_console": False, "fights": 3, "sound": "Devices"})
