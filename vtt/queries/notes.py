"""A note's pictures and pins, the folders of notes, and finding words in them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rules.errors import Refusal, suggest
from rules.numbers import listed
from vtt.campaign.campaign import Campaign
from vtt.campaign.links import Links, linkable, plain_name
from vtt.geometry.grid import Point
from vtt.records.characters import Character
from vtt.records.notes import Handout, Note, Pin
from vtt.text.note_markup import parts_of_piece
from vtt.text.note_secrets import front_matter

_TEXTS_KEPT = 32_768  # more than a campaign has notes
_MARKS = re.compile(r"[\\*#>|`]|%%|<!--|-->|<br ?/?>|\[![^\]]*\][-+]?|!?\[\[|\]\]|-{3,}")


def pictures_in(campaign: Campaign, text: str) -> dict[str, str]:
    """Return the key of each picture that a text shows, by its address as the text has it."""
    if "![" not in text:
        return {}
    links = Links(each for each in linkable(campaign) if isinstance(each, Handout | Character))
    keys = {}
    for part in parts_of_piece(text):
        if part.kind == "link":
            keys.update(pictures_in(campaign, part.label))
        elif part.kind == "picture" and (target := links.follow(part)):
            record = target.record
            if isinstance(record, Character) and record.whole_picture:
                keys[part.text] = record.whole_picture
            elif isinstance(record, Handout):
                keys[part.text] = record.picture
    return keys


def pins_on(campaign: Campaign, scene_id: int) -> list[tuple[Point, str]]:
    """Return the place of each pin on a scene, with its note's name."""
    pins = campaign.find(Pin, scene_id=scene_id)
    return [((pin.x, pin.y), campaign.get(Note, pin.note_id).name) for pin in pins]


def note_called(campaign: Campaign, title: str) -> Note:
    """Return the one note with a title, which may begin with its folder, or refuse."""
    wanted = plain_name(title)
    paths = {note: f"{note.folder}/{note.name}" for note in campaign.find(Note)}
    ending_so = [note for note in paths if f"/{plain_name(paths[note])}".endswith(f"/{wanted}")]
    found = [note for note in paths if plain_name(paths[note]).lstrip("/") == wanted] or ending_so
    if len(found) > 1:
        choices = listed([f"“{paths[note]}”" for note in found[:5]], "or")
        raise Refusal(f"{len(found)} notes are called “{title}”. Give its folder too: {choices}.")
    if not found:
        names = (note.name for note in paths)
        raise Refusal(f"No note is called “{title}”.{suggest(title, names)}")
    return found[0]


def notes_under(campaign: Campaign, folder: str) -> list[Note]:
    """Return the notes in a folder and in the folders within it. All are under ""."""
    notes = campaign.find(Note)
    return [note for note in notes if not folder or f"{note.folder}/".startswith(f"{folder}/")]


def folders_in(campaign: Campaign, folder: str) -> Counter[str]:
    """Return the names of the folders directly within one, with how many notes are under each."""
    rests = (note.folder[len(folder) :].lstrip("/") for note in notes_under(campaign, folder))
    return Counter(rest.partition("/")[0] for rest in rests if rest)


@lru_cache(maxsize=_TEXTS_KEPT)
def searchable(text: str) -> str:
    """Return a text without case. It is kept, since each key of a search reads every note."""
    return text.casefold()


def matching(notes: Iterable[Note], words: list[str]) -> list[Note]:
    """Return the notes whose name, folder or text has each word: first those whose name has all."""
    phrase = " ".join(words)
    found = list(notes)
    for word in words:
        found = [
            note
            for note in found
            if word in searchable(note.text) or word in searchable(f"{note.folder}/{note.name}")
        ]

    def rank(note: Note) -> tuple[bool, bool, str]:
        name = note.name.casefold()
        return name != phrase, not all(word in name for word in words), name

    return sorted(found, key=rank)


@lru_cache(maxsize=_TEXTS_KEPT)
def opening_words(text: str) -> str:
    """Return how a note begins, after its front matter."""
    properties = front_matter(text)
    start = properties.end if properties else 0
    return _as_one_line(text[start : start + 200])


def words_around(text: str, word: str) -> str:
    """Return an excerpt of a note round a word, or its opening if the word is not there."""
    start = searchable(text).find(word) - 12
    return f"…{_as_one_line(text[start : start + 200])}" if start > 0 else opening_words(text)


def _as_one_line(markdown: str) -> str:
    return " ".join(_MARKS.sub("", markdown).split())[:80]
