"""What the list of notes shows: a folder's content, or what a search finds."""

import msgspec

from vtt.campaign.campaign import Campaign
from vtt.queries.notes import folders_in, matching, notes_under, opening_words, words_around
from vtt.records.notes import Note, Pin
from vtt.records.scenes import Scene

MOST_FOUND = 200


class Listing(msgspec.Struct, frozen=True):
    """The rows of the list of notes, and a line to go under them."""

    folders: list[tuple[str, int]]  # a name, and how many notes are under it
    notes: list[tuple[int, str, str]]  # an id, a title and an excerpt
    hint: str


def list_notes(campaign: Campaign, folder: str, words: list[str], scene_id: int | None) -> Listing:
    """Return the notes under a folder that have those words, or with no words what is in it.

    The top lists the notes that are pinned on this scene. Those in no folder that are pinned on
    other scenes wait for a search, or a dungeon's key would bury the rest.
    """
    pins = campaign.find(Pin)
    here = {pin.note_id for pin in pins if pin.scene_id == scene_id}
    elsewhere = {pin.note_id: pin.scene_id for pin in pins if pin.note_id not in here}
    under = notes_under(campaign, folder)

    def title(note: Note) -> str:
        if note.id in elsewhere:
            return f"{note.name} · {campaign.get(Scene, elsewhere[note.id]).name}"
        if note.folder != folder:
            return f"{note.name} · {note.folder.rpartition('/')[2]}"
        return note.name

    if words:
        found = matching(under, words)
        rows = [
            (note.id, title(note), words_around(note.text, words[0])) for note in found[:MOST_FOUND]
        ]
        return Listing([], rows, _hint_on_search(len(found)))
    inside = [note for note in under if note.folder == folder]
    listed = sorted(inside, key=lambda note: note.name.casefold())
    waiting = 0
    if not folder:
        waiting = sum(note.id in elsewhere for note in inside)
        listed = [note for note in listed if note.id not in here and note.id not in elsewhere]
        listed += [note for note in under if note.id in here]
    folders = sorted(folders_in(campaign, folder).items(), key=lambda each: each[0].casefold())
    rows = [(note.id, title(note), opening_words(note.text)) for note in listed]
    if not under:
        return Listing([], [], "Plots, rooms and handouts go here.")
    if waiting:
        return Listing(folders, rows, f"{waiting} more are on other scenes.")
    return Listing(folders, rows, "Drag one onto the map to pin it." if rows else "")


def _hint_on_search(found: int) -> str:
    if found > MOST_FOUND:
        return f"The first {MOST_FOUND} of {found:,}. Add a word."
    return "" if found else "No note has those words."
