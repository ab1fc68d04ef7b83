"""Reads a user's file, whatever its ending says: the content decides."""

import json
from contextlib import suppress
from pathlib import Path

from rules.errors import Refusal
from vtt.importers.draft import Draft
from vtt.importers.plain_picture import draft_from_picture
from vtt.importers.reading import read_bytes
from vtt.importers.universal import draft_from_universal
from vtt.pictures import Watch, is_picture, make_handout, make_portrait, read_picture, unwatched


def read_map(path: Path, watch: Watch = unwatched) -> Draft:
    try:
        data = read_bytes(path)
        if is_picture(data):
            return draft_from_picture(path.stem, read_picture(data, watch))
        try:
            document = json.loads(data)
        except (ValueError, RecursionError) as error:
            if b"{" in data[:16] and isinstance(error, json.JSONDecodeError):
                where = f"line {error.lineno}, column {error.colno}"
                raise Refusal(f"it is cut short or damaged, at {where}") from None
            if b"{" in data[:16] and isinstance(error, UnicodeDecodeError):
                raise Refusal("it is not saved as UTF-8") from None
            document = None
        if not isinstance(document, dict) or "resolution" not in document:
            raise Refusal(
                "it is neither a picture (PNG, JPEG, WebP, GIF, TIFF) nor a Universal VTT map"
            )
        return draft_from_universal(path, document)
    except Refusal as reason:
        raise Refusal(f"{path.name} was not imported: {reason}.") from None


def is_picture_file(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return is_picture(file.read(16))
    return False


def read_handout(path: Path) -> bytes:
    try:
        return make_handout(read_bytes(path))
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot be shown: {reason}.") from None


def read_portrait(path: Path) -> bytes:
    try:
        return make_portrait(read_bytes(path))
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot be a portrait: {reason}.") from None
