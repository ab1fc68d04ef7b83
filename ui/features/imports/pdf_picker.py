"""The window in which the GM picks pages, pictures and text from a PDF."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QSpinBox,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from rules.errors import Refusal
from rules.numbers import plural
from ui.controls.placing import how_to_uncover
from ui.features.imports.pdf_adding import Adding, Outcome
from ui.features.imports.pdf_excerpt import HOW_TO_SELECT, ExcerptPane
from ui.features.imports.pdf_page_view import PageView
from ui.features.imports.pdf_shelf import THUMBNAIL_SIDE, Shelf
from ui.kit.progress import Progress
from ui.kit.widgets import Label, button, column, framed, growing, row, styled, tip, window_title
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.rasters import Box
from vtt.importers.pdf_document import Pixels
from vtt.importers.pdf_pictures import (
    EmbeddedPicture,
    draw_page,
    draw_picture,
    is_blank,
    pictures_on,
)
from vtt.importers.pdf_text import excerpt_of
from vtt.importers.pdf_words import PageWords, words_on
from vtt.importers.pdfs import Pdf, Pick
from vtt.records.notes import Note, RollTable
from vtt.records.scenes import Scene
from vtt.text.key_names import native_keys

T = TypeVar("T")
_HOW_TO_PICK = "Tick several to add them together."
_NO_PICTURES = "This PDF has no embedded pictures. A map that is drawn in it comes in as a page."
_NO_TEXT = "This page has no text to select. It may be a scan."


def open_pdf_picker(live: LiveCampaign, focus: Focus, parent: QWidget, pdf: Pdf) -> None:
    """Open a window on a PDF, beside which the game goes on."""
    PdfPicker(live, focus, parent, pdf).show()


class PdfPicker(QDialog):
    """Thumbnails on the left, the current page in the middle, and its selected text on the right.

    One small job runs at a time, and the next is chosen only then, so a long book never builds up
    a queue: first the current page, then the thumbnails in view, then the search for pictures.
    """

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QWidget, pdf: Pdf) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._owner = parent
        self._pdf = pdf
        self._worker = Worker(self)
        self._is_closed = False
        self._is_adding = False
        self._view_is_stale = True
        self._searched = 0  # pages, for their pictures
        self._fingerprints: set[str] = set()
        self._make_widgets()
        self._lay_out()
        self._connect()
        self.pages.extend([Pick(page) for page in range(pdf.page_count)])
        self.pages.setFocus()

    # Widgets

    def _make_widgets(self) -> None:
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("What to pick")
        self.tabs.addTab("Pages")
        self.tabs.addTab("Pictures")
        self.pages = Shelf("Pages")
        self.pictures = Shelf("Pictures")
        self.pictures.placeholder = "Looking for pictures…"
        self._shelves = QStackedWidget()
        self._shelves.addWidget(self.pages)
        self._shelves.addWidget(self.pictures)
        self.page_number = QSpinBox(minimum=1, maximum=self._pdf.page_count)
        self.page_number.setKeyboardTracking(False)
        self.page_number.setAccessibleName("Page number")
        self.page_number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.page_number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.view = PageView()
        self.excerpt = ExcerptPane(self._live)
        self.without_text = QCheckBox("Pages without their text")
        self.without_text.setToolTip(tip("Takes the labels and room numbers off a map"))
        self.status = Label(_HOW_TO_PICK, "muted", wrap=True)
        self.progress = Progress()
        self._handouts_button = button("", partial(self._add, as_scenes=False))
        self._scenes_button = button("", partial(self._add, as_scenes=True), "primary")

    def _lay_out(self) -> None:
        self.setWindowTitle(window_title(f"Pick from {self._pdf.name}"))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        of_pages = Label(f"of {self._pdf.page_count:,}", "muted")
        head = row(self.tabs, None, self.page_number, of_pages)
        head.setContentsMargins(0, 0, 14, 0)
        panes = QSplitter(childrenCollapsible=False, handleWidth=8)
        panes.addWidget(framed(column(head, self._shelves)))
        panes.addWidget(self.view)
        panes.addWidget(self.excerpt)
        panes.setStretchFactor(1, 1)
        panes.setSizes([310, 560, 300])
        foot = row(
            growing(self.status),
            self.progress,
            self.without_text,
            self._handouts_button,
            self._scenes_button,
            spacing=10,
        )
        layout = column(panes, foot, spacing=10, margins=(14, 12))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.progress.hide()
        room = self.screen().availableSize()
        self.resize(min(1240, room.width() - 40), min(860, room.height() - 60))

    def _connect(self) -> None:
        redraw_soon = QTimer(self, singleShot=True, interval=150)
        redraw_soon.timeout.connect(self._redraw_view)
        self.view.resized.connect(redraw_soon.start)
        self.view.selected.connect(self._read_selection)
        self.without_text.toggled.connect(self._redraw_view)
        self.tabs.currentChanged.connect(self._change_shelf)
        self.page_number.valueChanged.connect(self._go_to_page)
        self.excerpt.added.connect(self._tell_of_record)
        for shelf in (self.pages, self.pictures):
            shelf.current_changed.connect(self._follow_shelf)
            shelf.ticks_changed.connect(self._refresh_buttons)
            shelf.thumbnails_wanted.connect(self._work)

    @property
    def _shelf(self) -> Shelf:
        return self.pictures if self.tabs.currentIndex() else self.pages

    def _change_shelf(self) -> None:
        self._shelves.setCurrentWidget(self._shelf)
        self._go_to_page(self.page_number.value())
        self._show_current()

    def _go_to_page(self, number: int) -> None:
        """Go to the first card of a page, or to the nearest that there is."""
        shelf = self._shelf
        if shelf.current and shelf.current.page + 1 != number:
            distances = [abs(pick.page + 1 - number) for pick in shelf.picks]
            shelf.go_to(distances.index(min(distances)))

    def _follow_shelf(self, shelf: Shelf) -> None:
        if shelf is self._shelf:
            self._show_current()

    def _show_current(self) -> None:
        """Show the current card, as its thumbnail until it has been drawn in full."""
        shelf = self._shelf
        self.view.show_message("")
        self.view.select(None)
        self.excerpt.setVisible(shelf is self.pages)
        if shelf.current:
            self.page_number.setValue(shelf.current.page + 1)
            self.view.show_image(shelf.thumbnails.get(shelf.currentIndex().row(), QImage()), None)
        self._refresh_buttons()
        self._redraw_view()

    def _redraw_view(self) -> None:
        self._view_is_stale = True
        self._work()

    def _say(self, text: str, role: str) -> None:
        styled(self.status, role).setText(text)

    # Work in the background

    def _work(self) -> None:
        """Start the most urgent job, unless one is running."""
        if self._worker.busy:
            return
        shelf = self._shelf
        ratio = self.devicePixelRatioF()
        if self._is_closed:
            self._worker.close()
            self.deleteLater()
        elif self._view_is_stale and shelf.current:
            self._view_is_stale = False
            side = max(self.view.width(), self.view.height()) * ratio
            pick = self._as_wanted(shelf.current)
            job = partial(_draw_in_full, self._pdf, pick, side)
            self._run(job, partial(self._show_drawn, pick), partial(self._show_problem, pick))
        elif (card := shelf.row_to_draw()) is not None:
            keep = partial(shelf.keep_thumbnail, card)
            draw = partial(_draw, self._pdf, shelf.picks[card], THUMBNAIL_SIDE * ratio)
            self._run(draw, keep, lambda _: keep(QImage()))
        elif self._searched < self._pdf.page_count:
            search = partial(pictures_on, self._pdf, self._searched)
            self._run(search, self._keep_pictures, lambda _: self._keep_pictures([]))

    def _run(
        self,
        job: Callable[[], T],
        then: Callable[[T], object],
        refused: Callable[[Refusal], object],
    ) -> None:
        def done(result: T) -> None:
            then(result)
            self._work()

        def failed(refusal: Refusal) -> None:
            refused(refusal)
            self._work()

        self._worker.run(lambda _: job(), done, failed)

    def _is_current(self, pick: Pick) -> bool:
        current = self._shelf.current
        return current is not None and self._as_wanted(current) == pick

    def _show_drawn(self, pick: Pick, drawn: tuple[QImage, PageWords | None]) -> None:
        if not self._is_current(pick):
            return
        image, words = drawn
        self.view.show_image(image, words)
        if words and not words.words:
            self.excerpt.clear(_NO_TEXT)

    def _show_problem(self, pick: Pick, refusal: Refusal) -> None:
        if self._is_current(pick):
            self.view.show_message(f"This cannot be shown: {refusal}.")

    def _keep_pictures(self, found: list[EmbeddedPicture]) -> None:
        """Put a page's pictures on their shelf, but for those that are there already."""
        self._searched += 1
        for picture in found:
            if picture.fingerprint not in self._fingerprints:
                self._fingerprints.add(picture.fingerprint)
                self.pictures.extend([Pick(picture.page, picture)])
        is_done = self._searched == self._pdf.page_count
        count = f"{len(self.pictures.picks):,}" if is_done else f"{len(self.pictures.picks):,}…"
        self.tabs.setTabText(1, f"Pictures ({count})")
        if is_done:
            self.pictures.placeholder = _NO_PICTURES
            self.pictures.viewport().update()

    def done(self, result: int) -> None:
        """Close at once, and go for good when the running job has ended."""
        super().done(result)
        self._is_closed = True
        self._work()

    # Text

    def _read_selection(self, box: Box | None) -> None:
        words = self.view.words
        excerpt = excerpt_of(words, box) if words and box else None
        if excerpt and self.pages.current:
            self.excerpt.show_excerpt(excerpt, self.pages.current.name_in(self._pdf))
        else:
            self.excerpt.clear(_NO_TEXT if words and not words.words else HOW_TO_SELECT)

    def _tell_of_record(self, record: Note | RollTable) -> None:
        kind = "note" if isinstance(record, Note) else "table"
        self._say(f"Added the {kind} {record.name}.", "good")
        self.view.select(None)
        self._focus.open(record)

    # Scenes and handouts

    def _as_wanted(self, pick: Pick) -> Pick:
        return pick if pick.picture else replace(pick, text=not self.without_text.isChecked())

    def _picks(self) -> list[Pick]:
        """Return what is ticked on both shelves, or else the current card."""
        shelves = self.pages, self.pictures
        ticked = [shelf.picks[card] for shelf in shelves for card in sorted(shelf.ticked)]
        if not ticked and self._shelf.current:
            ticked = [self._shelf.current]
        return [self._as_wanted(pick) for pick in ticked]

    def _refresh_buttons(self) -> None:
        picks = self._picks()
        for each, noun in ((self._handouts_button, "handout"), (self._scenes_button, "scene")):
            each.setText(f"Add {plural(len(picks), noun)}" if picks[1:] else f"Add as a {noun}")
            each.setEnabled(bool(picks) and not self._is_adding)
        self.without_text.setVisible(self._shelf is self.pages or bool(self.pages.ticked))

    def _add(self, as_scenes: bool) -> None:
        adding = Adding(self._live, self._owner, self._pdf, self._picks(), as_scenes)
        adding.finished.connect(partial(_show_outcome, self._live, self._focus))
        adding.finished.connect(self._tell_of_outcome)
        self._is_adding = True
        self._say("Adding…", "muted")
        self._refresh_buttons()
        self.progress.add(adding.job)
        adding.start()

    def _tell_of_outcome(self, outcome: Outcome) -> None:
        self._is_adding = False
        self._say(_summary(outcome), "problem" if outcome.problems else "good")
        for shelf in (self.pages, self.pictures):
            shelf.tick(list(shelf.ticked), False)


def _show_outcome(live: LiveCampaign, focus: Focus, outcome: Outcome) -> None:
    """Show the last new scene in the GM's window, and say there what was added."""
    lines = [_summary(outcome)]
    last = outcome.added[-1] if outcome.added else None
    if isinstance(last, Scene) and live.campaign.maybe(Scene, last.id):
        focus.show_scene(last.id)
        lines.append(how_to_uncover(last))
    (live.refused if outcome.problems else live.said).emit("\n".join(lines))


def _summary(outcome: Outcome) -> str:
    sentences = ["Cancelled."] if outcome.cancelled else []
    if outcome.added:
        first = outcome.added[0]
        noun = "scene" if isinstance(first, Scene) else "handout"
        what = plural(len(outcome.added), noun) if outcome.added[1:] else f"the {noun} {first.name}"
        sentences.append(f"Added {what}.")
        if isinstance(first, Scene) and not first.pinned:
            sentences.append(native_keys("Ctrl+E lists all scenes."))
    sentences += outcome.problems[:2]
    if more := outcome.problems[2:]:
        sentences.append(f"Nor could {len(more)} more be.")
    return " ".join(sentences)


def _draw(pdf: Pdf, pick: Pick, side: float) -> QImage:
    if pick.picture is None:
        return _as_image(draw_page(pdf, pick.page, side, pick.text))
    pixels = draw_picture(pdf, pick.picture, side)
    if is_blank(pixels):
        raise Refusal("it is damaged, or lies in a layer that is switched off")
    return _as_image(pixels)


def _draw_in_full(pdf: Pdf, pick: Pick, side: float) -> tuple[QImage, PageWords | None]:
    """Return a pick's image, and the words on it if it is a page with its text."""
    has_words = pick.picture is None and pick.text
    return _draw(pdf, pick, side), words_on(pdf, pick.page) if has_words else None


def _as_image(pixels: Pixels) -> QImage:
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
