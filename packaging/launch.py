"""Starts Lantern Table from a checkout, with nothing installed but Python.

    python packaging/launch.py [ARGUMENTS]          the program; the arguments are those of vtt
    python packaging/launch.py --test [ARGUMENTS]   the tests; the arguments are those of pytest
    python packaging/launch.py --bundle             builds the desktop bundle in dist/
    python packaging/launch.py --installer          builds that, and this system's installer of it

The first run makes an environment in .venv and installs the pinned versions into it. Where they
are not built for this computer or this Python, it installs the newest versions that are.
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Nothing is compiled, which would take long and then fail. pyvips has no wheel, and needs none.
BUILT_ONLY = "--only-binary=:all:", "--no-binary=pyvips"


def run_or_exit(advice: str, *command: object) -> None:
    if subprocess.call([str(part) for part in command]):
        sys.exit(advice)


def pip_install(*requirements: object) -> bool:
    """Install those packages and this checkout, and say whether that worked."""
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *BUILT_ONLY]
    command = [*pip, *requirements, "--editable", ROOT]
    return subprocess.call([str(part) for part in command]) == 0


def without_versions(pins: Path) -> "list[str]":
    """Return the requirements in a file of pins, each at any version."""
    found = []
    for line in pins.read_text(encoding="utf-8").splitlines():
        if line.startswith("-r "):
            found += without_versions(pins.with_name(line[3:]))
        elif line and not line.startswith("#"):
            found.append(re.sub(r"==[^;]*", "", line, count=1))
    return found


def install_packages(pins: Path) -> None:
    if pip_install("--requirement", pins):
        return
    print("The tested versions could not be installed. Trying others.", file=sys.stderr)
    if not pip_install(*without_versions(pins)):
        sys.exit(
            "The packages could not be installed. Either there is no network, or they are not built"
            f" for Python {platform.python_version()} on {platform.platform(terse=True)}."
            " docs/using/installing.md says what is needed."
        )


def install(pins: str) -> None:
    """Only when the pins have changed, so that later starts need no network."""
    stamp = ENVIRONMENT / f"{pins}.installed"
    sources = [ROOT / "pyproject.toml", *sorted(ROOT.glob("packaging/requirements*.txt"))]
    wanted = hashlib.sha256(os.fsencode(ROOT) + b"".join(map(Path.read_bytes, sources))).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up Lantern Table. This needs the network, and takes a minute.", file=sys.stderr)
    if not (PYTHON.exists() and any(ENVIRONMENT.glob("*.installed"))):
        advice = "No environment could be made. On Debian or Ubuntu: sudo apt install python3-venv"
        run_or_exit(advice, sys.executable, "-m", "venv", "--clear", ENVIRONMENT)
    install_packages(ROOT / "packaging" / pins)
    stamp.write_text(wanted)


def build_bundle() -> int:
    install("requirements-bundle.txt")
    recipe = "packaging/bundle/lantern-table.spec"
    return subprocess.call([str(PYTHON), "-m", "PyInstaller", "--noconfirm", recipe], cwd=ROOT)


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 - this file runs on whatever is there
        sys.exit("Lantern Table needs Python 3.11 or later.")
    if arguments[:1] == ["--test"]:
        install("requirements-dev.txt")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    if arguments == ["--bundle"]:
        return build_bundle()
    if arguments == ["--installer"]:
        packer = ROOT / "packaging" / "installer" / "build_installer.py"
        return build_bundle() or subprocess.call([str(PYTHON), str(packer)])
    install("requirements.txt")
    # -P keeps the current folder off the import path.
    command = [str(PYTHON), "-P", "-m", "ui", *arguments]
    if os.name == "posix":
        os.execv(command[0], command)  # so that signals reach the program itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
