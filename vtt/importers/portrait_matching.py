"""Matching a folder of portraits to characters by their names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from vtt.importers.art_folders import ArtFile, Survey
from vtt.text.file_words import words_of

# Words that tell nobody apart, in a file's name or a character's.
_NOISE = {
    *("a", "an", "the", "of", "and", "portrait", "portraits", "token", "tokens", "avatar", "art"),
    *("image", "img", "picture", "pic", "face", "final", "copy", "v", "px", "pc", "npc"),
}
_PAPERS = re.compile(
    r"^(read ?me|licen[cs]e|credits|copyright)\b|\.(txt|html?|rtf)$", re.IGNORECASE
)
_LEAST_LIKENESS = 0.85  # of a name that is spelt a little differently
_LEAST_MISSPELT = 5  # letters


def is_portraits(found: Survey) -> bool:
    """Return whether some files are pictures, but for a few such as come with a pack of them."""
    return len(found.pictures) > len(found.others) and all(map(_PAPERS.search, found.others))


def match_portraits(files: Sequence[ArtFile], names: Mapping[int, str]) -> dict[ArtFile, int]:
    """Return, for the files that fit, the id of one character each. No character gets two.

    The best fits are settled first, so "goblin boss" is not the Goblin's where there is a Goblin
    Boss. A file that fits two characters equally is left to the GM.
    """
    by_start = defaultdict(list)
    for character_id, name in names.items():
        name_words = _telling(name)
        for start in {word[:2] for word in name_words}:
            by_start[start].append((character_id, name_words))
    fits = []
    for place, file in enumerate(files):
        words = _telling(file.name) or _telling(file.folders.rpartition("/")[2])
        near = {who: each for word in words for who, each in by_start.get(word[:2], ())}
        scores = sorted(_scores(words, near), reverse=True)
        if scores and not (scores[1:] and scores[1][0] == scores[0][0]):
            fits.append((scores[0][0], -place, scores[0][1]))
    matched: dict[int, ArtFile] = {}
    for _, place, character_id in sorted(fits, reverse=True):
        matched.setdefault(character_id, files[-place])
    return {file: character_id for character_id, file in matched.items()}


def _telling(name: str) -> list[str]:
    return [word for word in words_of(name) if word not in _NOISE]


def _scores(words: list[str], names: Mapping[int, list[str]]) -> Iterator[tuple[float, int]]:
    """Yield how well a file's words fit each name that they fit at all, with its character's id."""
    letters = [word for word in words if not word[0].isdecimal()]
    joined = "".join(letters)
    likeness = SequenceMatcher(b=joined)
    in_file = set(words)
    for character_id, name in names.items():
        whole = "".join(name)
        if whole == "".join(words) or set(name) == in_file:
            yield 5, character_id
        elif whole == joined:
            yield 4, character_id
        elif in_file.issuperset(name):
            yield 2 + len(name) / len(words), character_id
        elif letters and set(name).issuperset(letters):
            # A first name is surer than a part such as "dragon", but all that have it fit alike.
            yield 1.5 if name[0] == letters[0] else 1, character_id
        elif len(joined) >= _LEAST_MISSPELT and whole[0] == joined[0]:
            likeness.set_seq1(whole)
            steps = likeness.real_quick_ratio, likeness.quick_ratio, likeness.ratio
            if all(step() >= _LEAST_LIKENESS for step in steps):
                yield likeness.ratio() - 0.1, character_id
