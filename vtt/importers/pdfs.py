"""Makes scenes and handouts of a PDF's pages and of the pictures in them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from rules.errors import Cancelled, Refusal
from vtt.importers.draft import Draft
from vtt.importers.pdf_document import Pdf as Pdf
from vtt.importers.pdf_pictures import EmbeddedPicture, page_file, picture_file, pictures_on
from vtt.importers.plain_picture import draft_from_picture
from vtt.media.pictures import Watch, make_handout, read_picture

MOST_UNASKED = 12  # scenes from one PDF, when nobody picks
_MOST_LABELS = 600  # characters on a page that is a map; with more it is a page to read
_MOST_TRIMMINGS = 30  # shapes on a page, such as a frame; more are a drawing
_LEAST_MAP = 0.25  # of its page's area
_HOW_TO_PICK = "to pick other pages, pictures or text, drop the PDF on the window"


@dataclass(frozen=True)
class Pick:
    """A page, or one picture on it, that is to become a scene or a handout."""

    page: int
    picture: EmbeddedPicture | None = None
    text: bool = True  # a whole page keeps its text

    def name_in(self, pdf: Pdf) -> str:
        return pdf.name if pdf.page_count == 1 else f"{pdf.name}, page {self.page + 1}"

    def draft(self, pdf: Pdf, watch: Watch) -> Draft:
        """Return it as a map, with the grid that is found in it."""
        data = self._file(pdf, lambda share: watch(share / 2))
        picture = read_picture(data, lambda share: watch((1 + share) / 2))
        return draft_from_picture(self.name_in(pdf), picture)

    def handout(self, pdf: Pdf, watch: Watch) -> bytes:
        return make_handout(self._file(pdf, watch))

    def _file(self, pdf: Pdf, watch: Watch) -> bytes:
        if self.picture:
            return picture_file(pdf, self.picture, watch)
        return page_file(pdf, self.page, self.text, watch)


@dataclass(frozen=True)
class _Survey:
    """What is on a page, from which to tell whether it is a map."""

    page: int
    pictures: list[EmbeddedPicture]
    characters: int
    shapes: int

    def as_map(self, paper: set[str]) -> Pick | None:
        """Return the map on the page, if it has one. `paper` are the book's backgrounds."""
        own = [each for each in self.pictures if each.fingerprint not in paper]
        large = [each for each in own if each.share >= _LEAST_MAP]
        is_drawn = self.shapes > _MOST_TRIMMINGS + self.characters  # a table has rules, too
        if self.characters > _MOST_LABELS:
            # What fills a page of text is its background.
            inset = [each for each in large if each.share < 0.85]
            return Pick(self.page, inset[0]) if inset else None
        if len(own) == 1 and not is_drawn and (large or not self.characters):
            return Pick(self.page, own[0])
        return Pick(self.page) if large or is_drawn else None


def is_pdf(data: bytes) -> bool:
    """Return whether a file begins as a PDF does."""
    return data[:1024].lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-")


def open_pdf(name: str, data: bytes) -> Pdf:
    """Return a PDF whose scenes will be named after `name`, or refuse it and say why."""
    return Pdf(name, data)


def usual_drafts(pdf: Pdf, watch: Watch) -> Iterator[Draft]:
    """Yield the first few maps in a PDF, or its first page if it has none, for when nobody picks.

    The first of them has a remark on what was left out.
    """
    surveys = []
    damaged = []
    for index in range(pdf.page_count):
        if not watch(index / pdf.page_count / 2):
            raise Cancelled
        try:
            surveys.append(_survey(pdf, index))
        except Refusal as reason:
            damaged.append(str(reason))
    if not surveys:
        raise Refusal(damaged[0])
    maps = _maps_among(surveys)
    picks = maps[:MOST_UNASKED] or [Pick(surveys[0].page)]
    remarks = [*damaged[:3], *_remarks_on_choice(pdf, surveys, maps)]
    for done, pick in enumerate(picks):

        def watch_one(share: float, done: int = done) -> bool:
            return watch((1 + (done + share) / len(picks)) / 2)

        draft = pick.draft(pdf, watch_one)
        if done == 0:
            draft.remarks += remarks
        yield draft


def _survey(pdf: Pdf, index: int) -> _Survey:
    with pdf.page(index) as page, closing(page.handle.get_textpage()) as text:
        shapes = sum(not (each.is_text or each.is_picture) for each in page.objects())
        characters = text.count_chars()
    return _Survey(index, pictures_on(pdf, index), characters, shapes)


def _maps_among(surveys: list[_Survey]) -> list[Pick]:
    """Return each page's map. A picture that is on three pages or more is taken for paper."""
    pages_with = Counter[str]()
    for survey in surveys:
        pages_with.update({each.fingerprint for each in survey.pictures})
    paper = {fingerprint for fingerprint, pages in pages_with.items() if pages >= 3}
    return [pick for survey in surveys if (pick := survey.as_map(paper))]


def _remarks_on_choice(pdf: Pdf, surveys: list[_Survey], maps: list[Pick]) -> list[str]:
    """Return what to say of all that did not come in, if anything did not."""
    pages = f"{pdf.page_count:,} pages"
    if len(maps) > MOST_UNASKED:
        return [f"only the first {MOST_UNASKED} maps of its {pages} came in; {_HOW_TO_PICK}"]
    if pdf.page_count > 1 and not maps:
        return [f"none of its {pages} looks like a map, so only the first came in; {_HOW_TO_PICK}"]
    if pdf.page_count > 1 and len(maps) < pdf.page_count:
        return [f"only what looks like a map came in, from {len(maps)} of {pages}; {_HOW_TO_PICK}"]
    if any(pick.picture and each.characters for pick, each in zip(maps, surveys, strict=False)):
        return [f"the text was left out; {_HOW_TO_PICK}"]
    return []
