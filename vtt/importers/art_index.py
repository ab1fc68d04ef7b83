"""Searching pictures by the words of their names and folders.

A set of pictures is a row of bits, so a word of a query costs one pass over some hundreds of
numbers. The rows of the beginnings that many pictures have are made in advance.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from vtt.importers.art_folders import ArtFile
from vtt.text.file_words import words_of

_Bits = NDArray[np.uint64]
_MANY = 256  # pictures
_LEAST_INNER = 4  # letters of a word's end that are found, as "shelf" is in "bookshelf"
_LAST_LETTER = "\U0010ffff"
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[^aeiou])ies|(?<=[cs]h)es|(?<=x)es|ves|(?<!s)s)$")


class _Beginnings:
    """The pictures that have a word which begins with some letters."""

    def __init__(self, places_by_word: Mapping[str, Sequence[int]], count: int) -> None:
        self._size = -(-count // 64) * 64
        self._words = sorted(places_by_word)
        lists = [places_by_word[word] for word in self._words]
        self._starts = [0, *accumulate(map(len, lists))]
        self._places = np.fromiter(chain.from_iterable(lists), np.intp, self._starts[-1])
        self._common: dict[str, _Bits] = {}
        waiting = {word[:1] for word in self._words}
        while waiting:
            letters = waiting.pop()
            first, stop = self._span(letters)
            if self._starts[stop] - self._starts[first] > _MANY:
                self._common[letters] = self.bits(letters)
                waiting |= {word[: len(letters) + 1] for word in self._words[first:stop]} - {
                    letters
                }

    def bits(self, letters: str) -> _Bits:
        if letters in self._common:
            return self._common[letters]
        first, stop = self._span(letters)
        marked = np.zeros(self._size, bool)
        marked[self._places[self._starts[first] : self._starts[stop]]] = True
        return _packed(marked)

    def _span(self, letters: str) -> tuple[int, int]:
        return bisect_left(self._words, letters), bisect_left(self._words, letters + _LAST_LETTER)


class Found:
    """The pictures that fit a query: those with just its words for a name, other names, the rest.

    Each of the three sets that it is given holds the one before.
    """

    def __init__(
        self, files: Sequence[ArtFile], whole_name: _Bits, by_name: _Bits, anywhere: _Bits
    ) -> None:
        self._files = files
        self._ranks = whole_name, by_name ^ whole_name, anywhere ^ by_name
        self.count = int(np.bitwise_count(anywhere).sum())

    def first(self, most: int) -> list[ArtFile]:
        """Return so many of them. Only those are looked up."""
        places: list[int] = []
        for bits in self._ranks:
            wanted = most - len(places)
            numbers = np.flatnonzero(bits)[:wanted]
            if not len(numbers):
                continue
            ones = np.flatnonzero(np.unpackbits(bits[numbers].view(np.uint8), bitorder="little"))
            ones = ones[:wanted]
            places += (numbers[ones >> 6] * 64 + (ones & 63)).tolist()
        return [self._files[place] for place in places]


class ArtIndex:
    """Some pictures, in the order of their names. It is immutable, so any thread can make it."""

    def __init__(self, files: Iterable[ArtFile] = ()) -> None:
        named = sorted(((words_of(each.name), each) for each in files), key=_naturally)
        self.files = [each for _, each in named]
        in_names = defaultdict(list)
        anywhere = defaultdict(list)
        words_of_folders = cache(words_of)
        for place, (words, file) in enumerate(named):
            for word in set(words):
                in_names[word].append(place)
            for word in {*words, *words_of_folders(file.folders)}:
                anywhere[word].append(place)
        for word, places in in_names.items():
            for start in range(1, len(word) - _LEAST_INNER + 1):
                anywhere[word[start:]] += places
        self._in_names = _Beginnings(in_names, len(named))
        self._anywhere = _Beginnings(anywhere, len(named))
        lengths = np.full(-(-len(named) // 64) * 64, -1)
        lengths[: len(named)] = [_length(words) for words, _ in named]
        self._all = _packed(lengths >= 0)
        self._none = np.zeros_like(self._all)
        self._by_length = {each: _packed(lengths == each) for each in set(lengths.tolist()) - {0}}

    def search(self, query: str) -> Found:
        """Return the pictures that have, for each word of a query, one that begins with it.

        A plural finds its singular too.
        """
        by_name = anywhere = self._all
        words = words_of(query)
        for word in words:
            stem = _PLURAL.sub("", word)
            by_name = by_name & self._in_names.bits(stem)
            anywhere = anywhere & self._anywhere.bits(stem)
        whole_name = by_name & self._by_length.get(_length(words), self._none)
        return Found(self.files, whole_name, by_name, anywhere)


def _length(words: Sequence[str]) -> int:
    """Return how many words a name has, apart from numbers and sizes."""
    return sum(not word[0].isdigit() for word in words)


def _naturally(named: tuple[list[str], ArtFile]) -> tuple[list[str], str]:
    """Return a key by which "Crate 2" comes before "Crate 10"."""
    words, file = named
    return [word.zfill(8) if word.isdecimal() else word for word in words], file.path


def _packed(marked: NDArray[np.bool_]) -> _Bits:
    return np.packbits(marked, bitorder="little").view(np.uint64)
