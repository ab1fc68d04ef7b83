"""Finds Foundry's scenes in a file, a pack, or the folder of a module or a world."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rules.errors import Refusal
from vtt.importers.draft import Draft
from vtt.importers.foundry import draft_from_foundry
from vtt.importers.reading import read_bytes
from vtt.media.pictures import Watch


def foundry_drafts(path: Path, data: bytes, watch: Watch) -> Iterator[Draft | Refusal] | None:
    """Return the scenes in a file, or None if it is not Foundry's. A refusal names a bad one."""
    if b'"grid"' not in data:
        return None
    try:
        documents = [json.loads(data)]
    except ValueError:
        try:
            documents = [json.loads(line) for line in data.splitlines()]
        except ValueError:
            return None
    scenes = [
        each for each in documents if isinstance(each, dict) and {"width", "grid"} <= each.keys()
    ]
    return _drafts(path, scenes) if scenes else None


def scene_files_of(folder: Path) -> list[Path] | None:
    """Return the packs that hold a module's or a world's scenes, or None for any other folder."""
    return sorted(folder.glob("*/scenes.db")) or None


def drafts_of_pack(path: Path, watch: Watch) -> Iterator[Draft | Refusal]:
    """Yield the scenes of one of the packs that `scene_files_of` found."""
    yield from foundry_drafts(path, read_bytes(path), watch) or ()


def _drafts(path: Path, scenes: list[dict[str, Any]]) -> Iterator[Draft | Refusal]:
    for scene in scenes:
        try:
            yield draft_from_foundry(path, scene)
        except Refusal as reason:
            yield reason
