"""A PDF's pages and pictures come in whole, the right way up, and a pixel to a pixel."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from rules.errors import Cancelled, Refusal
from tests.vtt.pdf_files import Book, lines, noise, placed, text
from vtt.importers import pdf_document, pdf_pictures
from vtt.importers.pdf_pictures import draw_page, pictures_on
from vtt.importers.pdfs import Pick, is_pdf, open_pdf, usual_drafts
from vtt.media.pictures import unwatched, vips
from vtt.operations.scenes import add_scene

MAP = noise(240, 180)
PROSE = lines(40, 60, *["The road runs on through the dark wood, and so do you."] * 20)


def opened(book):
    return open_pdf("Book", book.data())


def pixels_of(draft):
    return vips().Image.new_from_buffer(draft.picture.data, "").numpy()


def pictures(book):
    pdf = opened(book)
    return [pixels_of(Pick(0, each).draft(pdf, unwatched)) for each in pictures_on(pdf, 0)]


@pytest.mark.parametrize("box", ["0 0 600 800", "-20.3 11.7 595.276 841.89"])
def test_a_picture_comes_at_its_own_size_without_what_lies_over_or_under_it(box):
    book = Book()
    paper = placed(book.image(noise(60, 80, 2)), 0, 0, 600, 800)
    over = text(120, 150, "Secret door", 30) + "100 600 50 50 re f\n"
    book.page(paper + placed(book.image(MAP), 50.3, 70.7, 411.1, 308.3) + over, box=box)
    _, found = pictures(book)
    assert np.array_equal(found, MAP)


@pytest.mark.parametrize(
    ("matrix", "more", "expected"),
    [
        ("0 240 -180 0 300 300", "", np.rot90(MAP)),
        ("240 0 0 -180 100 500", "", MAP[::-1]),
        ("-240 0 0 180 400 300", "", MAP[:, ::-1]),
        ("240 0 0 180 100 300", "/Rotate 90", np.rot90(MAP, -1)),
        ("0 240 -180 0 300 300", "/Rotate 90", MAP),
        ("239.087 20.917 -15.688 179.315 100 300", "", MAP),  # pasted in askew
    ],
)
def test_a_picture_is_the_way_up_that_the_page_shows_it(matrix, more, expected):
    book = Book()
    book.page(f"q {matrix} cm /{book.image(MAP)} Do Q", more)
    (found,) = pictures(book)
    assert np.array_equal(found, expected)


def test_a_picture_is_found_inside_groups():
    book = Book()
    inner = book.group(placed(book.image(MAP), 10, 10, 240, 180) + text(20, 50, "1"))
    outer = book.group(f"/{inner} Do", "0.5 0 0 0.5 30 30")
    book.page(f"q 0 1 -1 0 600 0 cm /{outer} Do Q")
    (found,) = pictures(book)
    assert np.array_equal(found, np.rot90(MAP))


def test_a_mask_is_kept_and_dark_ink_gets_paper():
    mask = np.zeros((180, 240), np.uint8)
    mask[40:140, 60:200] = 255
    book = Book()
    light = placed(book.image(MAP, mask), 0, 0, 480, 360)
    ink = placed(book.image(np.zeros_like(MAP), mask), 0, 500, 240, 180)
    cut_out, drawing = pictures(book.page(light + ink))
    assert np.array_equal(cut_out[..., 3], mask)
    assert np.array_equal(cut_out[40:140, 60:200, :3], MAP[40:140, 60:200])
    assert np.array_equal(drawing[..., 0], 255 - mask)


def test_what_the_page_crops_off_a_picture_stays_off():
    book = Book()
    book.page(f"q 100 620 120 180 re W n {placed(book.image(MAP), 100, 0, 240, 180)} Q")
    (found,) = pictures(book)
    assert np.array_equal(found, MAP[:, :120])


@pytest.mark.parametrize(
    ("xs", "ys"),
    [((0, 240), (0, 7, 90, 91, 180)), ((0, 100, 200, 240), (0, 100, 180)), ((0, 240), range(181))],
)
def test_strips_and_tiles_are_one_picture(xs, ys):
    book = Book()
    tiles = [
        placed(
            book.image(MAP[top:bottom, left:right]),
            *(round(1.37 * n, 2) for n in (20 + left, 30 + top, right - left, bottom - top)),
        )
        for top, bottom in pairwise(ys)
        for left, right in pairwise(xs)
    ]
    Random(1).shuffle(tiles)
    (found,) = pictures(book.page("".join(tiles)))
    assert np.array_equal(found, MAP)


def test_neighbours_stay_apart_and_ornaments_are_left_out():
    book = Book()
    image = book.image(MAP)
    apart = placed(image, 10, 10, 240, 180) + placed(image, 256, 10, 240, 180)
    coarser = placed(book.image(noise(80, 60)), 10, 190, 240, 180)
    bullet = placed(book.image(noise(12, 12)), 10, 700, 12, 12)
    found = pictures(book.page(apart + coarser + bullet))
    assert sorted(each.shape[1] for each in found) == [80, 240, 240]


def test_a_page_keeps_its_drawing_with_or_without_its_text():
    pdf = opened(Book().page(text(100, 100, "TRAP", 60) + "0 0 600 80 re f"))
    whole = pixels_of(Pick(0).draft(pdf, unwatched))
    bare = pixels_of(Pick(0, text=False).draft(pdf, unwatched))
    assert whole.shape == bare.shape == (2222, 1667, 3)
    assert (whole[:1000].min(), bare[:1000].min(), bare[-100:].max()) == (0, 255, 0)


def test_a_page_that_is_one_picture_gives_one_scene_of_that_picture(campaign):
    book = Book()
    book.page(placed(book.image(MAP, jpeg=True), 0, 0, 600, 800))
    (draft,) = usual_drafts(opened(book), unwatched)
    scene = add_scene(campaign, draft)
    assert (scene.name, scene.width, scene.height) == ("Book", 240, 180)


def test_a_book_gives_its_maps_and_not_its_paper():
    book = Book()
    paper = placed(book.image(noise(60, 80)), 0, 0, 600, 800)
    for page in range(30):
        inset = placed(book.image(MAP), 20, 380, 560, 420) if page == 17 else ""
        book.page(paper + inset + PROSE)
    (draft,) = usual_drafts(opened(book), unwatched)
    assert draft.name == "Book, page 18"
    assert np.array_equal(pixels_of(draft), MAP)
    assert "1 of 30 pages; to pick other pages" in draft.remarks[-1]


def test_a_long_book_of_pictures_gives_only_its_first_and_can_be_cancelled():
    book = Book()
    for page in range(40):
        book.page(placed(book.image(noise(60, 80, page)), 0, 0, 600, 800))
    drafts = list(usual_drafts(opened(book), unwatched))
    assert len(drafts) == 12
    assert "first 12 maps of its 40 pages" in drafts[0].remarks[-1]
    with pytest.raises(Cancelled):
        list(usual_drafts(opened(book), lambda share: share < 0.2))


def test_files_that_cannot_be_read_are_refused_for_what_they_are(monkeypatch):
    book = Book().page(PROSE).page(PROSE)
    assert is_pdf(book.data())
    assert not is_pdf(b"# Notes\nA PDF starts with %PDF-1.4")
    with pytest.raises(Refusal, match="PDF with a password"):
        open_pdf("Book", book.data(password=True))
    with pytest.raises(Refusal, match="damaged, cut short"):
        open_pdf("Book", book.data()[:200])
    monkeypatch.setattr(pdf_document, "MOST_PAGES", 1)
    with pytest.raises(Refusal, match="over 1 pages"):
        opened(book)


def test_a_picture_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_pictures, "MOST_PIXELS", 1000)
    book = Book()
    with pytest.raises(Refusal, match="million pixels"):
        pictures(book.page(placed(book.image(MAP), 0, 0, 240, 180)))


def test_damage_gives_a_scene_or_a_plain_refusal():
    book = Book()
    whole = book.page(placed(book.image(noise(50, 50)), 0, 0, 600, 800), box="0 0 60 80").data()
    rng = Random(1)
    outcomes = set()
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(8):
            data[rng.randrange(-700, 500)] = rng.choice(b"0189 /<>[]-x")
        try:
            outcomes.add(len(list(usual_drafts(open_pdf("Book", bytes(data)), unwatched))))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {1, "refused"}


def test_several_threads_can_read_at_once():
    data = Book().page(PROSE).data()
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(lambda _: draw_page(open_pdf("Book", data), 0, 200), range(40)))
    assert drawn[0].min() < 255
    assert all(np.array_equal(each, drawn[0]) for each in drawn)
