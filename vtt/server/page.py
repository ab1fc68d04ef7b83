"""The page's own files. They are read once, so no request leads to the disk."""

import hashlib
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


class Page:
    """Each file by the path of its address, and a version that differs whenever one of them does.

    The version is written into link.js, so a page left open knows when the program was upgraded.
    """

    def __init__(self) -> None:
        self.files = {
            f"/{path.name}": ServedFile(path.read_bytes(), _MEDIA_TYPES[path.suffix])
            for path in sorted(_FOLDER.iterdir())
            if path.suffix in _MEDIA_TYPES
        }
        digests = "".join(file.name for file in self.files.values())
        self.version = hashlib.sha256(digests.encode()).hexdigest()[:16]
        script = self.files["/link.js"]
        stamped = script.data.replace(b"{version}", self.version.encode())
        self.files["/link.js"] = ServedFile(stamped, script.media_type)
        self.files["/"] = self.files.pop("/index.html")
