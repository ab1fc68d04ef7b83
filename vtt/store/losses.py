"""What can befall a campaign's file in play: where the game then goes on, and what is said."""

from collections.abc import Iterator
from pathlib import Path

from vtt.disk import folders
from vtt.disk.scratch import is_writable
from vtt.store.file_uses import FileUse, describe_missing
from vtt.store.files import path_beside

# What can befall the file, in the words that the GM reads.
REMOVED = "removed or renamed"
REPLACED = "replaced"
DAMAGED = "damaged"


def places_for_rescue(path: Path, loss: str) -> Iterator[Path]:
    """Yield the names to try for a rescued campaign, the best first."""
    if loss == REMOVED and is_writable(path.parent):
        yield path
    yield path_beside(path, "rescued")
    yield path_beside(folders.campaigns() / path.name, "rescued")


def news_of_rescue(old: Path, loss: str, new: Path, missing: list[FileUse]) -> str:
    where = "It has been put back" if new == old else f"Your game goes on in {new}"
    news = f"{old} was {loss} while open. {where}"
    if missing:
        news += f". {describe_missing(missing)}"
    else:
        news += ", and nothing is lost."
    if loss == REMOVED:
        news += " If you renamed or moved it, that file is now an old copy."
    return news
