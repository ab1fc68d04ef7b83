"""Packs the bundle in dist/ as a Windows installer, a macOS disk image or a Linux AppImage.

`python packaging/launch.py --installer` builds the bundle and then runs this.
"""

import argparse
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
# The small program at the head of an AppImage, which mounts the rest.
RUNTIME = "https://github.com/AppImage/type2-runtime/releases/download/20251108/runtime-x86_64"
RUNTIME_SHA256 = "2fca8b443c92510f1483a883f60061ad09b46b978b2631c807cd873a47ec260d"


def run(tool: str, *arguments: object) -> None:
    if not shutil.which(tool):
        sys.exit(f"{tool} is needed, and is not on the PATH. See docs/developing/releasing.md.")
    if subprocess.call([tool, *map(str, arguments)]):
        sys.exit(f"{tool} failed.")


def windows_installer(dist: Path, scratch: Path) -> Path:
    """Compile windows.nsi. NSIS runs on Linux too."""
    from PIL import Image  # it comes with the bundle's tools, which the tests do not have

    target = dist / f"Lantern-Table-{VERSION}-windows-setup.exe"
    icon = scratch / "lantern-table.ico"
    with Image.open(dist / "lantern-table.png") as picture:
        picture.save(icon)
    values = {
        "VERSION": VERSION,
        "BUNDLE": dist / "lantern-table",
        "ICON": icon,
        "LICENCE": ROOT / "LICENSE",
        "TARGET": target,
    }
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    run("makensis", "-V2", "-WX", *definitions, HERE / "windows.nsi")
    return target


def disk_image(dist: Path, scratch: Path) -> Path:
    """Make an image that shows the application, a link to drag it to, and the licences."""
    processor = "apple-silicon" if platform.machine() == "arm64" else "intel"
    target = dist / f"Lantern-Table-{VERSION}-macos-{processor}.dmg"
    volume = scratch / "volume"
    shutil.copytree(dist / "lantern-table" / "licences", volume / "Licences")
    run("ditto", dist / "Lantern Table.app", volume / "Lantern Table.app")  # keeps the signature
    (volume / "Applications").symlink_to("/Applications")
    options = "-volname", "Lantern Table", "-fs", "HFS+", "-format", "ULFO", "-ov"
    run("hdiutil", "create", *options, "-srcfolder", volume, target)
    return target


def app_image(dist: Path, scratch: Path) -> Path:
    """Make an AppImage, which is its runtime followed by a SquashFS image of an AppDir."""
    target = dist / f"Lantern-Table-{VERSION}-linux-{platform.machine()}.AppImage"
    runtime = app_image_runtime()
    image = scratch / "image.squashfs"
    options = "-all-root", "-no-xattrs", "-comp", "zstd", "-quiet", "-no-progress"
    run("mksquashfs", app_dir(dist, scratch / "AppDir"), image, *options)
    target.write_bytes(runtime + image.read_bytes())
    target.chmod(0o755)
    return target


def app_dir(dist: Path, folder: Path) -> Path:
    """Fill a folder with the bundle, and with its icon and file type where desktops look."""
    bundle = dist / "lantern-table"
    shutil.copytree(bundle, folder / "usr/lib/lantern-table", symlinks=True)
    for source, place in (
        (HERE / "AppRun", "AppRun"),
        (dist / "lantern-table.png", ".DirIcon"),
        (bundle / "lantern-table.desktop", "lantern-table.desktop"),
        (bundle / "lantern-table.svg", "lantern-table.svg"),
        (bundle / "lantern-table.svg", "usr/share/icons/hicolor/scalable/apps/lantern-table.svg"),
        (bundle / "lantern-table.xml", "usr/share/mime/packages/lantern-table.xml"),
    ):
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / place)
    return folder


def app_image_runtime() -> bytes:
    """Return the file that APPIMAGE_RUNTIME names, or else download the pinned runtime."""
    if own := os.environ.get("APPIMAGE_RUNTIME"):
        return Path(own).read_bytes()
    if platform.machine() != "x86_64":
        sys.exit("Set APPIMAGE_RUNTIME to the AppImage runtime for this processor.")
    with urllib.request.urlopen(RUNTIME, timeout=60) as reply:
        runtime: bytes = reply.read()
    if hashlib.sha256(runtime).hexdigest() != RUNTIME_SHA256:
        sys.exit(f"{RUNTIME} does not have the pinned checksum.")
    return runtime


BUILDERS = {"win32": windows_installer, "darwin": disk_image, "linux": app_image}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--system", choices=BUILDERS, default=sys.platform, help="the bundle's")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="where the bundle is")
    options = parser.parse_args(arguments)
    bundle = options.dist / "lantern-table"
    if not bundle.is_dir():
        sys.exit(f"{bundle} is missing. Build it with: python packaging/launch.py --bundle")
    if not (bundle / "licences" / "LGPL-3.txt").exists():
        sys.exit("The bundle lacks Qt's licence. Set LICENCE_TEXTS, and build it again.")
    with TemporaryDirectory() as scratch:
        print(BUILDERS[options.system](options.dist.resolve(), Path(scratch)))


if __name__ == "__main__":
    main(sys.argv[1:])
