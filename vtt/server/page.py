"""The page's own files. They are read once, so no request leads to the disk."""

from pathlib import Path

import resources
from vtt.drawables.served import ServedFile

_FOLDER = Path(resources.__file__).parent / "page"
# Windows takes these from its registry, where they are often wrong.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def page_files() -> dict[str, ServedFile]:
    """Return each file by the path of its address."""
    files = {
        f"/{path.name}": ServedFile(path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in _FOLDER.iterdir()
        if path.suffix in _MEDIA_TYPES
    }
    files["/"] = files.pop("/index.html")
    return files
