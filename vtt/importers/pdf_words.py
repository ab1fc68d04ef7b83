"""Reads the words in a part of a PDF's page, each with its place and its size."""

import ctypes
import math
import unicodedata
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from rules.errors import Refusal
from vtt.geometry.rasters import Box
from vtt.importers.pdf_document import OpenPage, Pdf, pdfium

MOST_CHARACTERS = 100_000  # on one page
SOFT_HYPHEN = "\xad"
_HYPHENS = {
    "\x02": "-",
    "\ufffe": "-",
    "\u2010": "-",
}  # the first two are PDFium's, at a line's end
_LIGATURES = range(0xFB00, 0xFB07)
_BOLD_NAMES = (b"bold", b"black", b"heavy", b"demi")


@dataclass(frozen=True)
class Word:
    """A word, measured in the direction in which it reads."""

    text: str
    left: float
    right: float
    baseline: float
    size: float  # of its type
    bold: bool
    order: int  # in the file, which tells a table's rows from a page's columns
    box: Box  # on the page


@dataclass(frozen=True)
class PageWords:
    """All the words on a page, and the page's size."""

    width: float
    height: float
    words: dict[int, list[Word]]  # by how many quarter turns they are from upright

    def within(self, box: Box) -> list[Word]:
        """Return the words whose middles are in a box, and that run the way most of those do."""
        left, top, right, bottom = box

        def is_inside(word: Word) -> bool:
            x = (word.box[0] + word.box[2]) / 2
            y = (word.box[1] + word.box[3]) / 2
            return left <= x <= right and top <= y <= bottom

        inside = (list(filter(is_inside, words)) for words in self.words.values())
        return max(inside, key=len, default=[])


def words_on(pdf: Pdf, index: int) -> PageWords:
    """Return the words on a page. A scanned page may have none."""
    with pdf.page(index) as page, closing(page.handle.get_textpage()) as text:
        count = text.count_chars()
        if count > MOST_CHARACTERS:
            raise Refusal(f"page {index + 1} has over {MOST_CHARACTERS:,} characters")
        runs: list[tuple[int, list[Word]]] = []
        is_open = False  # the last word may go on
        for place in range(count):
            character = _character(text, place)
            if not character.strip():
                is_open = False
                continue
            quarters, letter = _letter(page, text, place, character)
            if is_open and runs[-1][0] == quarters and _follows(runs[-1][1][-1], letter):
                runs[-1][1].append(letter)
            else:
                runs.append((quarters, [letter]))
            is_open = True
        found = PageWords(page.width, page.height, {})
    for quarters, letters in runs:
        found.words.setdefault(quarters, []).append(_joined(letters))
    return found


def _character(text: Any, place: int) -> str:
    """Return a character, with a ligature spelled out, or nothing if it cannot be shown."""
    code = pdfium().raw.FPDFText_GetUnicode(text, place)
    if code > 0x10FFFF:
        return ""
    character = _HYPHENS.get(chr(code), chr(code))
    if code in _LIGATURES:
        return unicodedata.normalize("NFKC", character)
    return "" if unicodedata.category(character) == "Cc" else character


def _letter(page: OpenPage, text: Any, place: int, character: str) -> tuple[int, Word]:
    """Return how many quarter turns a character is from upright, and it as a word of its own."""
    raw = pdfium().raw
    (a, c, e), (b, d, f), _ = page.to_view.tolist()

    def in_view(x: float, y: float) -> complex:
        return complex(a * x + c * y + e, b * x + d * y + f)

    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, place, matrix)
    forward = in_view(matrix.a, matrix.b) - in_view(0, 0)
    quarters = round(math.atan2(forward.imag, forward.real) / (math.pi / 2)) % 4
    upright = (-1j) ** quarters
    x = ctypes.c_double()
    y = ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text, place, x, y)
    left, bottom, right, top = text.get_charbox(place, loose=True)
    corners = in_view(left, bottom), in_view(right, top)
    xs = sorted(corner.real for corner in corners)
    ys = sorted(corner.imag for corner in corners)
    start, end = sorted((corner * upright).real for corner in corners)
    size = abs(raw.FPDFText_GetFontSize(text, place)) * math.hypot(matrix.c, matrix.d)
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, place, font, len(font), None)
    return quarters, Word(
        text=character,
        left=start,
        right=end,
        baseline=(in_view(x.value, y.value) * upright).imag,
        size=size if size >= 2 else max(2, ys[1] - ys[0]),  # some fonts hold their own scale
        bold=any(name in font.value.lower() for name in _BOLD_NAMES),
        order=place,
        box=(xs[0], ys[0], xs[1], ys[1]),
    )


def _follows(last: Word, letter: Word) -> bool:
    """Return whether a letter stands right after another, on its line."""
    size = min(last.size, letter.size)
    is_level = abs(letter.baseline - last.baseline) < 0.6 * size
    return is_level and last.left - 1.5 * size <= letter.left <= last.right + 0.5 * size


def _joined(letters: list[Word]) -> Word:
    spelled = "".join(letter.text for letter in letters)
    # PDFium gives a character beyond the basic plane as two halves.
    spelled = spelled.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    ((baseline, _),) = Counter(letter.baseline for letter in letters).most_common(1)
    lefts, tops, rights, bottoms = zip(*(letter.box for letter in letters), strict=True)
    return Word(
        text=unicodedata.normalize("NFC", spelled),
        left=min(letter.left for letter in letters),
        right=max(letter.right for letter in letters),
        baseline=baseline,
        size=max(letter.size for letter in letters),
        bold=letters[len(letters) // 2].bold,
        order=letters[0].order,
        box=(min(lefts), min(tops), max(rights), max(bottoms)),
    )
