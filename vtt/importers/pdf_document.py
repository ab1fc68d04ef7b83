"""An open PDF, and the one lock under which PDFium is used.

Places on a page are in points from its top left corner, as a viewer shows it.
"""

import atexit
import ctypes
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.errors import Refusal
from vtt.geometry.rasters import Box, Floats

MOST_PAGES = 5000
_DEEPEST_GROUP = 30
# PDFium must never run on two threads at once, even for different files.
_LOCK = threading.RLock()

Pixels = NDArray[np.uint8]  # rows of red, green, blue and opacity


def pdfium() -> Any:
    """Return the pypdfium2 module, importing it on first use."""
    import pypdfium2

    return pypdfium2


class Pdf:
    """A PDF whose pages can be read from any thread. Pages are counted from 0."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        with _LOCK:
            self._document = _load(data)
            # Left to the garbage collector, it would be closed without the lock.
            close = weakref.finalize(self, _close, self._document)
            atexit.register(close)  # before the library ends, which would complain of it
            self.page_count = len(self._document)
        if self.page_count > MOST_PAGES:
            raise Refusal(f"it has over {MOST_PAGES:,} pages")

    @contextmanager
    def page(self, index: int) -> Iterator["OpenPage"]:
        """Lend a page, holding the lock. Nothing of PDFium's may be kept beyond that."""
        with _LOCK:
            try:
                with closing(self._document[index]) as page:
                    yield OpenPage(page)
            except pdfium().PdfiumError:
                raise Refusal(f"page {index + 1} is damaged") from None


@dataclass(frozen=True)
class PageObject:
    """A picture, a piece of text or a shape on a page."""

    handle: Any
    groups: tuple[Any, ...]  # those that it lies in, from the outside inward

    @property
    def is_picture(self) -> bool:
        return bool(self.handle.type == pdfium().raw.FPDF_PAGEOBJ_IMAGE)

    @property
    def is_text(self) -> bool:
        return bool(self.handle.type == pdfium().raw.FPDF_PAGEOBJ_TEXT)

    @property
    def is_cropped(self) -> bool:
        """Whether the page shows only a part of it."""
        raw = pdfium().raw
        paths = map(raw.FPDFPageObj_GetClipPath, (self.handle, *self.groups))
        return any(raw.FPDFClipPath_CountPaths(each) > 0 for each in paths)

    def show(self, shown: bool) -> None:
        """Say whether it is drawn, for as long as its page is open."""
        pdfium().raw.FPDFPageObj_SetIsActive(self.handle, shown)


class OpenPage:
    """A page that `Pdf.page` has lent."""

    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self.width: float = handle.get_width()
        self.height: float = handle.get_height()
        # From the file's own coordinates, which know nothing of a turned or cropped page.
        self.to_view = np.linalg.inv(self._from_view())

    def objects(self) -> list[PageObject]:
        """Return all that is drawn on the page, from the bottom up."""
        found = []
        for handle in self.handle.get_objects(max_depth=_DEEPEST_GROUP):
            if handle.type != pdfium().raw.FPDF_PAGEOBJ_FORM:
                found.append(PageObject(handle, _groups_around(handle)))
        return found

    def placement(self, picture: PageObject) -> Floats:
        """Return the matrix that takes a picture's unit square to its place on the page."""
        matrix = self.to_view
        for each in (*picture.groups, picture.handle):
            a, b, c, d, e, f = each.get_matrix().get()
            matrix = matrix @ np.array([[a, c, e], [b, d, f], [0, 0, 1]])
        return np.asarray(matrix, float)

    def draw(self, pixels: Pixels, matrix: Floats, within: Box, annotations: bool) -> None:
        """Paint the page over a box of some pixels. The matrix takes its points to those."""
        raw = pdfium().raw
        height, width, _ = pixels.shape
        (a, c, e), (b, d, f), _ = matrix
        flags = raw.FPDF_REVERSE_BYTE_ORDER
        if annotations:
            flags |= raw.FPDF_ANNOT
        memory = ctypes.c_void_p(pixels.ctypes.data)
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_BGRA, memory, 4 * width)
        try:
            raw.FPDF_RenderPageBitmapWithMatrix(
                bitmap, self.handle, raw.FS_MATRIX(a, b, c, d, e, f), raw.FS_RECTF(*within), flags
            )
        finally:
            raw.FPDFBitmap_Destroy(bitmap)

    def _from_view(self) -> Floats:
        def corner(across: int, down: int) -> Floats:
            x = ctypes.c_double()
            y = ctypes.c_double()
            pdfium().raw.FPDF_DeviceToPage(self.handle, 0, 0, 1, 1, 0, across, down, x, y)
            return np.array([x.value, y.value, 1])

        origin = corner(0, 0)
        across = corner(1, 0) - origin
        down = corner(0, 1) - origin
        if not (self.width >= 1 and self.height >= 1 and np.cross(across, down).any()):
            raise pdfium().PdfiumError("The page has no size.")
        return np.column_stack([across / self.width, down / self.height, origin])


def _groups_around(handle: Any) -> tuple[Any, ...]:
    group = handle.container
    return () if group is None else (*_groups_around(group), group)


def _load(data: bytes) -> Any:
    raw = pdfium().raw
    try:
        return pdfium().PdfDocument(data)
    except pdfium().PdfiumError as error:
        reasons = {
            raw.FPDF_ERR_PASSWORD: "it is a PDF with a password. Save a copy without one",
            raw.FPDF_ERR_SECURITY: "it is a PDF that is locked to another program",
        }
        damaged = "it is a PDF that is damaged, cut short or has no pages"
        raise Refusal(reasons.get(error.err_code, damaged)) from None


def _close(document: Any) -> None:
    with _LOCK:
        document.close()
