"""Reading a user's picture as something to put on a map."""

from pathlib import Path

from rules.errors import Refusal
from vtt.importers.reading import read_bytes
from vtt.media.cutouts import Art, make_art, make_figure
from vtt.media.portraits import Portrait, make_portrait


def read_art(path: Path) -> Art:
    try:
        return make_art(path.stem, read_bytes(path))
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot go on the map: {reason}.") from None


def read_figure(path: Path) -> tuple[Portrait, bytes]:
    """Return a top-down picture as a portrait, and as a figure."""
    try:
        data = read_bytes(path)
        return make_portrait(data), make_figure(data)
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot be a token: {reason}.") from None
