"""What goes into the bundle beside the program: its icon, its installer and every licence."""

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


def draw_icon(folder: Path) -> Path:
    """PyInstaller turns it into the kind that Windows or macOS wants."""
    vips().Image.thumbnail(str(ICON), 512).pngsave(str(path := folder / "lantern-table.png"))
    return path


def add_extras(bundle: Path, libraries: Iterable[str]) -> None:
    (licences := bundle / "licences").mkdir()
    shutil.copy(ROOT / "LICENSE", licences / "Lantern Table.txt")
    shutil.copy(ROOT / "docs" / "reference" / "licences.md", licences / "README.md")
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for file in Path(folder).glob("LICENSE.txt"):
            shutil.copy(file, licences / "Python.txt")
    _copy_packages_licences(licences)
    if sys.platform == "linux":
        _copy_debians_licences(licences, libraries)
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


def _copy_debians_licences(folder: Path, libraries: Iterable[str]) -> None:
    """Of the system's libraries, and the texts that Qt and the fonts name but do not bring."""
    if not shutil.which("dpkg"):
        return
    for name in ("LGPL-3", "GPL-3", "Apache-2.0"):
        shutil.copy(Path("/usr/share/common-licenses", name), folder / f"{name}.txt")
    names = [f"*/{Path(each).name}" for each in libraries if each.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg", "--search", *names], capture_output=True, text=True).stdout
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        shutil.copy(Path("/usr/share/doc", package, "copyright"), folder / f"{package}.txt")
