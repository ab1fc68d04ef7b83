"""The backdrop as last drawn, and its steady layers, so that a change redraws little."""

from collections.abc import Iterable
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
        self._backdrop.paint_layers(painter, self._with_content(), part, to_screen)

    def forget(self, parts: Iterable[QRect]) -> None:
        """Take those parts of the screen for out of date."""

    def _with_content(self) -> list[Layer]:
        return [each for each in self.layers if not each.is_blank(self._backdrop.content)]


class _CachedRun(_Run):
    """Such layers on one clear image, which is filled in as parts of it are asked for."""

    def __init__(self, backdrop: Backdrop, layers: Iterable[Layer]) -> None:
        super().__init__(backdrop, layers)
        self._image = QImage()
        self._up_to_date = QRegion()

    def paint(self, painter: QPainter, part: QRect, size: QSize, to_screen: QTransform) -> None:
        if not self._with_content():
            return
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


class BackdropCache:
    """Keeps a window's backdrop, in device pixels.

    Most changes are of what is seen. So while the camera is still, all that lies under the fog is
    kept as one image, and all that lies over it as another. A pan or a zoom draws straight onto the
    finished backdrop and empties those two, since keeping them in step would slow every frame.
    """

    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop = backdrop
        runs = groupby(backdrop.stack.layers, lambda layer: layer.follows_sight)
        self._runs = [
            (_Run if follows_sight else _CachedRun)(backdrop, layers)
            for follows_sight, layers in runs
        ]
        self._pixmap = QPixmap()
        self._to_screen: QTransform | None = None  # that it was drawn with
        self._stale: list[QRect] = []

    def discard(self) -> None:
        self._to_screen = None

    def show(self, content: MapContent) -> list[QRect]:
        """Swap in what the layers show, and return the parts of the screen that are out of date."""
        backdrop = self._backdrop
        before = backdrop.content
        backdrop.content = content
        whole = self._pixmap.rect()
        if content.ground != before.ground:
            self.discard()
        if self._to_screen is None:
            return [whole]
        if content.ground is None:
            return []
        projection = Projection(backdrop.art, content.ground, self._to_screen, backdrop.ratio)
        for run in self._runs:
            changes = (layer.changes(before, content, projection) for layer in run.layers)
            if changed := _joined(chain.from_iterable(changes), whole):
                run.forget(changed)
                self._stale = (
                    _joined(chain(self._stale, changed), whole) if self._stale else changed
                )
        return self._stale

    def paint(self, painter: QPainter, size: QSize, to_screen: QTransform) -> None:
        painter.drawPixmap(0, 0, self.fresh(size, to_screen))

    def fresh(self, size: QSize, to_screen: QTransform) -> QPixmap:
        """Return the backdrop, brought up to date for that size and camera."""
        if self._pixmap.size() != size:
            self._pixmap = QPixmap(size)
            if self._backdrop.stack.is_clear:
                self._pixmap.fill(Qt.GlobalColor.transparent)  # which gives it opacity
            self.discard()
        self._pixmap.setDevicePixelRatio(self._backdrop.ratio)
        if to_screen == self._to_screen:
            for part in self._stale:
                self._compose(part, to_screen)
        else:
            self._follow_camera(to_screen)
        self._stale = []
        return self._pixmap

    def _compose(self, part: QRect, to_screen: QTransform) -> None:
        """Put a part together from what is kept and what is not."""
        with device_painter(self._pixmap) as painter:
            self._backdrop.paint_outside(painter, part, to_screen)
            for run in self._runs:
                run.paint(painter, part, self._pixmap.size(), to_screen)

    def _follow_camera(self, to_screen: QTransform) -> None:
        backdrop = self._backdrop
        parts = self._scroll(to_screen)
        self._to_screen = to_screen
        for run in self._runs:
            run.forget([EVERYWHERE])
        for part in parts:
            backdrop.paint(self._pixmap, part, to_screen)
        if backdrop.ground and parts != [self._pixmap.rect()]:  # a pan, which will go on
            projection = Projection(backdrop.art, backdrop.ground, to_screen, backdrop.ratio)
            for layer in backdrop.stack.layers:
                layer.read_ahead(self._pixmap.rect(), projection)

    def _scroll(self, to_screen: QTransform) -> list[QRect]:
        """Move the pixels along if the camera panned by whole ones. Return what is left to draw."""
        whole = self._pixmap.rect()
        before = self._to_screen
        if before is None or before.m11() != to_screen.m11():
            return [whole]
        dx, dy = to_screen.dx() - before.dx(), to_screen.dy() - before.dy()
        across, down = round(dx), round(dy)
        if (across, down) != (dx, dy):
            return [whole]
        self._pixmap.scroll(across, down, whole)
        exposed = QRegion(whole).subtracted(QRegion(whole.translated(across, down)))
        return [*exposed, *(part.translated(across, down) & whole for part in self._stale)]  # type: ignore[misc]


def _joined(parts: Iterable[QRect], whole: QRect) -> list[QRect]:
    """Return the parts within the whole, those that overlap made one. Too many give the whole."""
    joined: list[QRect] = []
    for part in parts:
        part = part.intersected(whole)
        while touching := [each for each in joined if each.intersects(part)]:
            for each in touching:
                joined.remove(each)
                part = part.united(each)
        if not part.isEmpty():
            joined.append(part)
        if len(joined) > _MOST_PARTS:
            return [whole]
    return joined
