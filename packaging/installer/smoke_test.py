"""Installs what build_installer.py made in a scratch folder, uses it, and removes it.

    python packaging/installer/smoke_test.py dist/Lantern-Table-...

A bundle breaks where something is loaded late or by name, so each such part is used once. The
window needs a display, or QT_QPA_PLATFORM=offscreen. Nothing but Python is needed to run this.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import wave
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from urllib.request import ProxyHandler, build_opener

from trial_installs import INSTALLS, Installed, output_of, require

ROOT = Path(__file__).resolve().parents[2]
FIRST_FORMAT = ROOT / "tests" / "vtt" / "formats" / "1" / "audnd.campaign"
PAGE = ROOT / "resources" / "page"
CAMPAIGN = "Smoke test.campaign"
START_LIMIT = 180  # seconds
IDLE_TIME = 10  # seconds, in which the window imports what its start put off


def try_commands(vtt: list[str]) -> None:
    """Use the games, the lab's workers, every exporter, the importers and the migrations."""

    def run(*arguments: str) -> str:
        print("vtt", *arguments, flush=True)
        return output_of(*vtt, *arguments)

    require("not installed" not in run("--version"), "The program does not know its version.")
    run("new", CAMPAIGN, "--demo")
    for system in sorted(ROOT.glob("rules/systems/*/system.toml")):
        run("sheet", system.parent.name)
    run("act", "audnd", "attack", "--odds")
    played = json.loads(run("simulate", CAMPAIGN, "--runs", "4", "--json"))
    require(played["runs"] == 4, "The lab did not play its fights.")

    exports = [f"out.{ending}" for ending in ("png", "pdf", "dd2vtt", "csv", "xlsx", "md")]
    for name in exports:
        run("export", CAMPAIGN, name)
    require(b"/FontFile" in Path("out.pdf").read_bytes(), "The PDF has no font.")
    with wave.open("hum.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(256)) * 64)
    Path("note.md").write_bytes("# Café\n\nThe crêpes are *poisoned*.".encode("cp1252"))
    shutil.copy(CAMPAIGN, "Imports.campaign")
    for name, kind in {
        "out.png": "scenes",
        "out.pdf": "scenes",
        "out.dd2vtt": "scenes",
        "out.xlsx": "characters",
        "note.md": "notes",
        "hum.wav": "sounds",
    }.items():
        imported = json.loads(run("import", "Imports.campaign", name, "--json"))
        require(imported[kind], f"{name} gave no {kind}.")
    run("check", "Imports.campaign")

    shutil.copy(FIRST_FORMAT, "Old.campaign")
    run("import", "Old.campaign", "note.md")


def try_double_click(installed: Installed, home: Path) -> None:
    """Open a campaign as the desktop does, and see that its map is painted with no error."""
    print("A double click on", CAMPAIGN, flush=True)
    os.environ["LANTERN_TABLE_HOME"] = str(home)
    settings = home / "settings" / "window.ini"

    def is_up() -> bool:
        """Tiles are made when the map is first painted."""
        return any(home.glob("cache/tiles/*/*.json")) and CAMPAIGN.encode() in settings.read_bytes()

    with subprocess.Popen(installed.double_click(Path(CAMPAIGN).resolve())) as window:
        try:
            deadline = time.monotonic() + START_LIMIT
            while not is_up() and window.poll() is None and time.monotonic() < deadline:
                time.sleep(0.5)
            time.sleep(IDLE_TIME)
            has_stayed = window.poll() is None
        finally:
            installed.close(window)
    errors = "".join(log.read_text("utf-8") for log in home.glob("logs/*.log"))
    require(not errors, errors)
    require(has_stayed, "The window closed by itself.")
    require(is_up(), "The window did not show the campaign.")


def try_sharing(vtt: list[str], home: Path) -> None:
    """Share on this computer alone, and fetch each file of the page from the server's process."""
    print("vtt", CAMPAIGN, "--share", flush=True)
    os.environ["LANTERN_TABLE_HOME"] = str(home)
    browser = build_opener(ProxyHandler({}))
    command = [*vtt, CAMPAIGN, "--share", "localhost:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as window:
        patience = Timer(START_LIMIT, window.kill)
        patience.start()
        try:
            address = window.stdout.readline().strip() if window.stdout else ""
            require(address.startswith("http://127.0.0.1:"), "Sharing did not start.")
            for file in PAGE.iterdir():
                with browser.open(address + file.name.removesuffix("index.html")) as response:
                    first_line = response.readline()  # the server stamps a version further down
                require(first_line and file.read_bytes().startswith(first_line), f"{file} differs.")
        finally:
            patience.cancel()
            window.terminate()


def main(installer: Path) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        os.chdir(scratch)
        os.environ["LANTERN_TABLE_HOME"] = str(scratch / "commands")
        with INSTALLS[installer.suffix](installer, scratch) as installed:
            for licence in ("Lantern Table.txt", "Python.txt", "LGPL-3.txt"):
                require((installed.licences / licence).exists(), f"{licence} is missing.")
            try_commands(installed.vtt)
            try_double_click(installed, scratch / "window")
            try_sharing(installed.vtt, scratch / "sharing")
        os.chdir(ROOT)
    print(f"{installer.name} works.")


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).suffix not in INSTALLS:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
