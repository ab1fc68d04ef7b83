"""Installs each system's download in a scratch folder, for as long as the smoke test needs it."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from configparser import ConfigParser
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Process = subprocess.Popen[bytes]
WINDOWS_CLASSES = r"HKCU\Software\Classes"


@dataclass
class Installed:
    """How to use an installed copy."""

    vtt: list[str]
    licences: Path
    double_click: Callable[[Path], list[str] | str]  # the command that opens a campaign
    close: Callable[[Process], object] = subprocess.Popen.terminate


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"The smoke test failed. {complaint}")


def output_of(*command: object) -> str:
    """Run a command that must succeed, and return what it prints."""
    words = [str(word) for word in command]
    ran = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=600)
    require(ran.returncode == 0 and "Traceback" not in ran.stderr, f"{words}\n{ran.stderr}")
    return ran.stdout


@contextmanager
def windows_install(installer: Path, scratch: Path) -> Iterator[Installed]:
    """Run the installer and then the uninstaller. They change this user's own registry."""
    require(not _windows_default(".campaign"), "It would replace the copy that is installed.")
    folder = scratch / "Lantern Table"
    # NSIS takes a folder last, and with no quotes.
    subprocess.run(f'"{installer}" /S /D={folder}', check=True)
    try:
        command = _windows_default(rf"{_windows_default('.campaign')}\shell\open\command")
        require(command, "Campaigns are not associated with the program.")
        yield Installed(
            [str(folder / "vtt.exe")],
            folder / "licences",
            lambda campaign: command.replace("%1", str(campaign)),
        )
    finally:
        # From a copy, as it cannot delete itself. With _?= it ends only when it has finished.
        uninstaller = shutil.copy(folder / "uninstall.exe", scratch)
        subprocess.run(f'"{uninstaller}" /S _?={folder}', check=True)
    require(not folder.exists() and not _windows_default(".campaign"), "It was not all removed.")


def _windows_default(key: str) -> str:
    """Return the default value of a key among this user's file types, or "" if it has none."""
    query = ["reg", "query", rf"{WINDOWS_CLASSES}\{key}", "/ve"]
    answer = subprocess.run(query, capture_output=True, text=True, errors="replace")
    return answer.stdout.partition("REG_SZ")[2].strip()


@contextmanager
def macos_install(image: Path, scratch: Path) -> Iterator[Installed]:
    """Copy the application out of the disk image."""
    volume = scratch / "volume"
    app = scratch / "Lantern Table.app"
    output_of("hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", volume, image)
    try:
        output_of("ditto", volume / app.name, app)
    finally:
        output_of("hdiutil", "detach", "-force", volume)
    output_of("codesign", "--verify", "--deep", "--strict", app)

    def double_click(campaign: Path) -> list[str]:
        """`open` passes the campaign as the Finder does: in an event, not as an argument."""
        home = f"LANTERN_TABLE_HOME={os.environ['LANTERN_TABLE_HOME']}"
        return ["open", "-n", "-W", "--env", home, "-a", str(app), str(campaign)]

    def close(_: Process) -> None:
        """End this copy, which is no child of `open`."""
        for line in output_of("ps", "-axww", "-o", "pid=,command=").splitlines():
            if str(app / "Contents") in line:
                os.kill(int(line.split()[0]), signal.SIGTERM)

    contents = app / "Contents"
    vtt = [str(contents / "MacOS" / "vtt")]
    yield Installed(vtt, contents / "Resources" / "licences", double_click, close)


@contextmanager
def linux_install(app_image: Path, scratch: Path) -> Iterator[Installed]:
    """Run the AppImage's --install and then its --remove, for a user whose home is scratch."""
    home = scratch / "a home"
    data = home / ".local" / "share"
    there = "env", f"HOME={home}", f"XDG_DATA_HOME={data}"
    output_of(*there, app_image, "--install")
    kind = output_of(*there, "gio", "info", "-a", "standard::content-type", _sample(scratch))
    opener = output_of(*there, "gio", "mime", kind.split()[-1])
    require("lantern-table.desktop" in opener, "Campaigns are not associated with the program.")
    entry = ConfigParser(interpolation=None)
    entry.read(data / "applications" / "lantern-table.desktop")
    command = shlex.split(entry["Desktop Entry"]["Exec"])
    yield Installed(
        [str(app_image), "vtt"],
        home / ".local" / "lib" / "lantern-table" / "licences",
        lambda campaign: [str(campaign) if word == "%f" else word for word in command],
    )
    output_of(*there, app_image, "--remove")
    require(not any(home.rglob("*lantern-table*")), "It was not all removed.")


def _sample(folder: Path) -> Path:
    """Write a file that begins as a campaign does, and so might be taken for any database."""
    path = folder / "Sample.campaign"
    path.write_bytes(b"SQLite format 3\0")
    return path


INSTALLS = {".exe": windows_install, ".dmg": macos_install, ".AppImage": linux_install}
