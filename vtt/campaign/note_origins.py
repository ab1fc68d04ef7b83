"""Which notes and tables came from files, so that importing those again doubles nothing.

It is kept outside the undo history. So it lists every text that a record was ever imported with,
and stays true whichever of those imports are undone.
"""

import msgspec

from vtt.store.editing import Editor
from vtt.text.digests import digest

_KEY = "note origins"


class Origin(msgspec.Struct, array_like=True):
    """The file that a note or table came from."""

    record_id: int
    path: str  # a digest of the file's path
    folder: str  # with `name`, the note as the file would have it, by which a moved vault is known
    name: str
    table: str  # which of the file's tables it is, or nothing for the note itself
    texts: list[str]  # digests of each text that it was imported with, and of its file's then
    relinked: list[str] = []  # digests of those texts after their links followed a renaming

    def is_untouched(self, text: str) -> bool:
        """Return whether a text is as it was imported, but for what renamings have done."""
        return digest(text) in (*self.texts, *self.relinked)


def origins_of(campaign: Editor) -> list[Origin]:
    return msgspec.convert(campaign.database.recall(_KEY) or [], list[Origin])


def note_relinking(campaign: Editor, texts: dict[int, tuple[str, str]]) -> None:
    """Remember that a renaming, and not the GM, has rewritten texts: by id, before and after."""
    origins = origins_of(campaign)
    rewritten = [each for each in origins if each.record_id in texts]
    for origin in rewritten:
        before, after = texts[origin.record_id]
        if origin.is_untouched(before):
            origin.relinked.append(digest(after))
    if rewritten:
        keep_origins(campaign, origins)


def keep_origins(campaign: Editor, origins: list[Origin]) -> None:
    campaign.database.remember(_KEY, msgspec.to_builtins(origins))
