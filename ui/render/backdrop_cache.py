"""The backdrop as last drawn, and its steady layers, so that a change redraws little."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, groupby

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QRegion, QTransform

from ui.render.backdrop import Backdrop, device_painter
from ui.render.layers import EVERYWHERE, Layer, MapContent, Projection

_MOST_PARTS = 12


class _Run:
    """Layers that lie next to each other, and that are drawn anew whenever they are asked for."""

    def __init__(self, backdrop: Backdrop, layers: Iterable[Layer]) -> None:
        self._backdrop = backdrop
        self.layers = tuple(layers)

    def paint(self, painter: QPainter, part: QRect, size: QSize, to_screen: QTransform) -> None:
        self._backdrop.paint_layers(painter, self.with_content(), part, to_screen)

    def forget(self, parts: Iterable[QRect]) -> None:
        """Take those parts of the screen for out of date."""

    def with_content(self) -> list[Layer]:
        return [each for each in self.layers if not each.is_blank(self._backdrop.content)]


class _CachedRun(_Run):
    """Such layers on one clear image, which is filled in as parts of it are asked for."""

    def __init__(self, backdrop: Backdrop, layers: Iterable[Layer]) -> None:
        super().__init__(backdrop, layers)
        self._image = QImage()
        self._up_to_date = QRegion()

    def paint(self, painter: QPainter, part: QRect, size: QSize, to_screen: QTransform) -> None:
        if self._image.size() != size:
            self._image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        missing = QRegion(part).subtracted(self._up_to_date).boundingRect()
        if not missing.isEmpty():
            with QPainter(self._image) as apart:
                apart.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                apart.fillRect(missing, Qt.GlobalColor.transparent)
                apart.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                super().paint(apart, missing, size, to_screen)
            self._up_to_date += missing
        painter.drawImage(part, self._image, part)

    def forget(self, parts: Iterable[QRect]) -> None:
        for part in parts:
            self._up_to_date -= QRegion(part)


@dataclass
class _Finished:
    """A backdrop as it was last drawn."""

    pixmap: QPixmap = field(default_factory=QPixmap)
    to_screen: QTransform | None = None  # that it was drawn with; None if it is of no use
    stale: list[QRect] = field(default_factory=list)


class BackdropCache:
    """Keeps a window's backdrop, in device pixels.

    Most changes are of what is seen. So while the camera is still, all that lies under the fog is
    kept as one image, and all that lies over it as another. A pan or a zoom draws straight onto the
    finished backdrop and empties those two, since keeping them in step would slow every frame.

    A table goes to and fro between two floors. So the backdrop of the last map before this one is
    kept too, with its content, and going back redraws only what has changed meanwhile.
    """

    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop = backdrop
        runs = groupby(backdrop.stack.layers, lambda layer: layer.follows_sight)
        self._runs = [
            (_Run if follows_sight else _CachedRun)(backdrop, layers)
            for follows_sight, layers in runs
        ]
        self._finished = _Finished()
        self._left = _Finished(), MapContent()

    def discard(self) -> None:
        self._finished.to_screen = None
        self._left = _Finished(self._left[0].pixmap), MapContent()

    def show(self, content: MapContent) -> list[QRect]:
        """Swap in what the layers show, and return the parts of the screen that are out of date."""
        before = self._backdrop.content
        self._backdrop.content = content
        if content.ground == before.ground:
            return self._spoil_changes_from(before)
        earlier, its_content = self._left
        self._left = self._finished, before
        self._finished = earlier
        self._empty_runs()
        if content.ground == its_content.ground:
            self._spoil_changes_from(its_content)
        else:
            earlier.to_screen = None
        return [EVERYWHERE]

    def paint(self, painter: QPainter, size: QSize, to_screen: QTransform) -> None:
        painter.drawPixmap(0, 0, self.fresh(size, to_screen))

    def fresh(self, size: QSize, to_screen: QTransform) -> QPixmap:
        """Return the backdrop, brought up to date for that size and camera."""
        if self._finished.pixmap.size() != size:
            self._finished = _Finished(QPixmap(size))
            if self._backdrop.stack.is_clear:
                self._finished.pixmap.fill(Qt.GlobalColor.transparent)  # which gives it opacity
        finished = self._finished
        finished.pixmap.setDevicePixelRatio(self._backdrop.ratio)
        if to_screen != finished.to_screen:
            self._follow_camera(to_screen)
        elif finished.stale:
            self._compose(finished.stale, to_screen)
        finished.stale = []
        return finished.pixmap

    def _spoil_changes_from(self, before: MapContent) -> list[QRect]:
        """Note where an earlier content of the same map differs, and return all that is stale."""
        backdrop = self._backdrop
        content = backdrop.content
        finished = self._finished
        whole = finished.pixmap.rect()
        if finished.to_screen is None:
            return [whole]
        if content.ground is None:
            return []
        projection = Projection(backdrop.art, content.ground, finished.to_screen, backdrop.ratio)
        for run in self._runs:
            changes = (layer.changes(before, content, projection) for layer in run.layers)
            if changed := _joined(chain.from_iterable(changes), whole):
                run.forget(changed)
                stale = finished.stale
                finished.stale = _joined(chain(stale, changed), whole) if stale else changed
        return finished.stale

    def _compose(self, parts: Iterable[QRect], to_screen: QTransform) -> None:
        """Put those parts together from what is kept and what is not."""
        pixmap = self._finished.pixmap
        size = pixmap.size()
        runs = [run for run in self._runs if run.with_content()]
        with device_painter(pixmap) as painter:
            for part in parts:
                self._backdrop.paint_outside(painter, part, to_screen)
                for run in runs:
                    run.paint(painter, part, size, to_screen)

    def _empty_runs(self) -> None:
        for run in self._runs:
            run.forget([EVERYWHERE])

    def _follow_camera(self, to_screen: QTransform) -> None:
        backdrop = self._backdrop
        pixmap = self._finished.pixmap
        parts = self._scroll(to_screen)
        self._finished.to_screen = to_screen
        self._empty_runs()
        for part in parts:
            backdrop.paint(pixmap, part, to_screen)
        if backdrop.ground and parts != [pixmap.rect()]:  # a pan, which will go on
            projection = Projection(backdrop.art, backdrop.ground, to_screen, backdrop.ratio)
            for layer in backdrop.stack.layers:
                layer.read_ahead(pixmap.rect(), projection)

    def _scroll(self, to_screen: QTransform) -> list[QRect]:
        """Move the pixels along if the camera panned by whole ones. Return what is left to draw."""
        finished = self._finished
        whole = finished.pixmap.rect()
        before = finished.to_screen
        if before is None or before.m11() != to_screen.m11():
            return [whole]
        dx, dy = to_screen.dx() - before.dx(), to_screen.dy() - before.dy()
        across, down = round(dx), round(dy)
        if (across, down) != (dx, dy):
            return [whole]
        finished.pixmap.scroll(across, down, whole)
        exposed = QRegion(whole).subtracted(QRegion(whole.translated(across, down)))
        return [*exposed, *(part.translated(across, down) & whole for part in finished.stale)]  # type: ignore[misc]


def _joined(parts: Iterable[QRect], whole: QRect) -> list[QRect]:
    """Return the parts within the whole, those that overlap made one. Too many are made one too."""
    joined: list[QRect] = []
    for part in parts:
        part = part.intersected(whole)
        if part == whole:
            return [whole]
        while touching := [each for each in joined if each.intersects(part)]:
            for each in touching:
                joined.remove(each)
                part = part.united(each)
        if not part.isEmpty():
            joined.append(part)
        if len(joined) > _MOST_PARTS:
            joined = [reduce(QRect.united, joined)]
    return joined
