"""Shows for which systems and Pythons the pinned packages have wheels. It needs uv and the network.

    python packaging/check_wheels.py [FILE]

FILE is a list of pins, by default packaging/requirements.txt. Nothing is installed. The status is
1 if a wheel is missing, so the table in docs/using/installing.md would not hold.
"""

import os
import subprocess
import sys
from pathlib import Path

PYTHONS = "3.11", "3.12", "3.13", "3.14", "3.15"
OLDEST_MACOS = "14.0"
# The oldest system of each kind, as the manual and as uv name it.
SYSTEMS = {
    "Windows on x86-64": "x86_64-pc-windows-msvc",
    "Windows on ARM": "aarch64-pc-windows-msvc",
    "macOS on Intel": "x86_64-apple-darwin",
    "macOS on Apple silicon": "aarch64-apple-darwin",
    "Linux on x86-64": "x86_64-manylinux_2_34",
    "Linux on ARM": "aarch64-manylinux_2_39",
}


def objection(pins: Path, target: str, python: str) -> str:
    """Return why the pins do not resolve to wheels there, or "" if they do."""
    command = ["uv", "pip", "compile", "--quiet", str(pins)]
    command += ["--python-platform", target, "--python-version", python]
    command += ["--only-binary", ":all:", "--no-binary", "pyvips"]  # as in launch.py
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
    return (ran.stderr or "uv failed.") if ran.returncode else ""


def main(pins: Path) -> int:
    objections = []
    for system, target in SYSTEMS.items():
        answers = {python: objection(pins, target, python) for python in PYTHONS}
        cells = (f"{python} {'NO ' if why else 'yes'}" for python, why in answers.items())
        print(f"{system:24}", *cells, sep="  ", flush=True)
        objections += [f"{system}, Python {each}:\n{why}" for each, why in answers.items() if why]
    print(*objections, sep="\n", end="")
    return 1 if objections else 0


if __name__ == "__main__":
    sys.exit(
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("requirements.txt"))
    )
