"""What goes into the bundle beside the program: its icon, its installer and every licence."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from vtt.media.pictures import vips

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
ICON = ROOT / "resources" / "icons" / "lantern.svg"
# Qt, FFmpeg, libvips and the icon fonts name these licences, but do not bring their texts.
COMMON_LICENCES = "LGPL-3", "GPL-3", "LGPL-2.1", "Apache-2.0"


def draw_icon(folder: Path) -> Path:
    """Draw the icon as a PNG, of which PyInstaller and the installers make their own kinds."""
    vips().Image.thumbnail(str(ICON), 512).pngsave(str(path := folder / "lantern-table.png"))
    return path


def gather_licences(folder: Path, libraries: Iterable[str]) -> Path:
    """Fill a new folder with the licence of all that is bundled, and return it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(ROOT / "LICENSE", folder / "Lantern Table.txt")
    shutil.copy(ROOT / "docs" / "reference" / "licences.md", folder / "README.md")
    for home in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for file in Path(home).glob("LICENSE*.txt"):
            shutil.copy(file, folder / "Python.txt")
    _copy_packages_licences(folder)
    _copy_common_licences(folder)
    _copy_debians_licences(folder, libraries)
    return folder


def add_extras(bundle: Path, licences: Path) -> None:
    """Put the licences in a bundle's folder, and on Linux what installs it."""
    shutil.copytree(licences, bundle / "licences")
    if sys.platform == "linux":
        shutil.copytree(HERE / "linux", bundle, dirs_exist_ok=True)
        shutil.copy(ICON, bundle / "lantern-table.svg")


def _copy_packages_licences(folder: Path) -> None:
    pins = (ROOT / "packaging" / "requirements.txt").read_text(encoding="utf-8").splitlines()
    for pin in (Requirement(line) for line in pins if not line.startswith("#")):
        if pin.marker and not pin.marker.evaluate():
            continue
        for file in metadata.files(pin.name) or ():
            named = any(word in str(file).lower() for word in ("licen", "copying"))
            if named and file.parts[0].endswith(".dist-info"):
                (target := folder.joinpath(pin.name, *file.parts[1:])).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copy(str(file.locate()), target)


def _copy_common_licences(folder: Path) -> None:
    """From the folder that LICENCE_TEXTS names, or else from where Debian keeps them."""
    texts = Path(os.environ.get("LICENCE_TEXTS", "/usr/share/common-licenses"))
    if texts.is_dir():
        for name in COMMON_LICENCES:
            shutil.copy(texts / name, folder / f"{name}.txt")


def _copy_debians_licences(folder: Path, libraries: Iterable[str]) -> None:
    """Of the system's libraries."""
    if not shutil.which("dpkg"):
        return
    names = [f"*/{Path(each).name}" for each in libraries if each.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg", "--search", *names], capture_output=True, text=True).stdout
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        shutil.copy(Path("/usr/share/doc", package, "copyright"), folder / f"{package}.txt")
