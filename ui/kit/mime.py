"""What is dragged between panes, or copied."""

import json
from typing import Any

from PySide6.QtCore import QMimeData

CHARACTER = "application/x-lantern-table-character"
NOTE = "application/x-lantern-table-note"
TOKENS = "application/x-lantern-table-tokens"
CUTOUTS = "application/x-lantern-table-cutouts"
ART = "application/x-lantern-table-art"  # paths; as URLs, a drop off the map would import them
ITEM = "application/x-lantern-table-item"
FINDS = "application/x-lantern-table-finds"
SOUNDS = "application/x-lantern-table-sounds"  # a list of ids, of playlists too
# A widget's property that says which dropped files it takes itself: "files" or "pictures".
TAKES = "takes"
# A widget's property that is true if a stat block pasted on it stays off the map.
IS_LIBRARY = "is_library"


def packed(kind: str, value: Any) -> QMimeData:
    """Return drag or clipboard data that holds `value` as JSON."""
    data = QMimeData()
    data.setData(kind, json.dumps(value).encode())
    return data


def unpacked(data: QMimeData, kind: str) -> Any:
    """Return the value that `packed` stored, or None if the data is of another kind."""
    return json.loads(bytes(data.data(kind).data())) if data.hasFormat(kind) else None
