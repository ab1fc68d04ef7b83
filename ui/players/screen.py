"""The players' picture, in device pixels. It is handed a players' view, so it knows no secret."""

import time
from collections.abc import Sequence
from dataclasses import replace

import msgspec
from PySide6.QtCore import (
    QEasingCurve,
    QObject,
    QPointF,
    QRect,
    QRectF,
    QSize,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QImage, QPainter, QRegion, QTransform
from PySide6.QtWidgets import QGraphicsScene

from ui.players import camera
from ui.players.layout import Layout
from ui.players.overlays import unit_of
from ui.render.backdrop import Backdrop, rect_of
from ui.render.backdrop_cache import BackdropCache
from ui.render.map_pictures import MapArt
from ui.render.mark_art import mark_box, paint_mark
from ui.render.token_items import Sizing, TokenItems
from vtt.drawables.values import Glide, Mark, PlayersView, PresentationSettings
from vtt.geometry.grid import Point

_ROLL_TIME = 45  # seconds


class PlayersScreen(QObject):
    spoiled = Signal(QRect)
    camera_moved = Signal()

    def __init__(self, art: MapArt, parent: QObject) -> None:
        super().__init__(parent)
        self.view = PlayersView()
        self.showing = PresentationSettings()
        self.backdrop = Backdrop(art, for_gm=False)
        self.layout = Layout()
        self.to_screen = QTransform()
        self._frame = BackdropCache(self.backdrop)
        self._scene = QGraphicsScene(self)
        self._scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.pieces = TokenItems(self._scene, 14, self._spoil_piece)
        self._image = QImage(16, 9, QImage.Format.Format_RGB32)
        self._stale = QRegion(self._image.rect())
        self._true_cell = 0.0
        self._marks: Sequence[Mark] = ()
        self._glides: Sequence[Glide] = ()
        self._gliding = QVariantAnimation(
            self, easingCurve=QEasingCurve(QEasingCurve.Type.InOutSine)
        )
        self._gliding.setStartValue(0.0)
        self._gliding.setEndValue(1.0)
        self._gliding.valueChanged.connect(self._glide)
        self._gliding.finished.connect(self._land)
        self._roll_time = QTimer(self, singleShot=True)
        self._roll_time.timeout.connect(self._lay_out)
        art.ready.connect(self.redraw)

    @property
    def size(self) -> QSize:
        return self._image.size()

    @property
    def busy(self) -> bool:
        return bool(self._glides)

    @property
    def in_view(self) -> QRectF:
        return self.to_screen.inverted()[0].mapRect(QRectF(self._image.rect()))

    def resize(self, size: QSize, true_cell: float) -> None:
        """`true_cell` is how large a cell is at true scale."""
        if (size, true_cell) != (self.size, self._true_cell):
            self._image = QImage(size, QImage.Format.Format_RGB32)
            self._true_cell = true_cell
            self.pieces.name_size = round(unit_of(size) * 0.8) + 3
            self._lay_out(afresh=True)
            self.redraw()

    def display(
        self, view: PlayersView, showing: PresentationSettings, glides: Sequence[Glide] = ()
    ) -> None:
        if view.roll and (left := view.roll.time + _ROLL_TIME - time.time()) > 0:
            self._roll_time.start(round(1000 * min(left, _ROLL_TIME)))
        else:
            self._roll_time.stop()
        backdrop = self.backdrop
        afresh = showing.camera != self.showing.camera
        if (
            view.ground == backdrop.ground
            and view.cover
            and backdrop.cover
            and view.cover.step == backdrop.cover.step
        ):
            self._spoil(
                *self._frame.invalidate(backdrop.changes(view.cover, view.lines, self.to_screen))
            )
        elif view.ground or backdrop.ground:
            self.redraw()
        if (was := backdrop.cover and backdrop.cover.open_box) and (
            now := view.cover and view.cover.open_box
        ):
            # Or the empty space would still tell where something was taken back.
            afresh |= showing.camera == "shown" and not rect_of(now).contains(rect_of(was))
        # Picture and fog change together, so no frame has one without the other.
        backdrop.ground = view.ground
        backdrop.cover = view.cover
        backdrop.lines = view.lines
        moved = {piece.id: piece.at for piece in view.pieces} != {
            p.id: p.at for p in self.view.pieces
        }
        self.view = view
        self.showing = showing
        if glides or moved:
            self._start_glides(glides)
        self._show_pieces()
        self._lay_out(afresh)

    def show_marks(self, marks: Sequence[Mark]) -> None:
        for mark in set(marks) ^ set(self._marks):
            self._spoil(
                mark_box(mark, self.to_screen, unit_of(self.size), self.size).toAlignedRect()
            )
        self._marks = marks

    def redraw(self) -> None:
        self._frame.discard()
        self._spoil(self._image.rect())

    def image(self) -> QImage:
        """Up to date."""
        if not self._stale.isEmpty():
            stale = self._stale
            self._stale = QRegion()
            backdrop = self._frame.fresh(self.size, self.to_screen)
            with QPainter(self._image) as painter:
                part = stale.boundingRect()
                painter.setClipRegion(stale)
                painter.drawPixmap(part, backdrop, part)
                self.pieces.paint(painter, part, self.to_screen)
                for mark in self._marks:
                    paint_mark(painter, mark, self.to_screen, unit_of(self.size), self.size)
                self.layout.paint(painter, part)
        return self._image

    def _lay_out(self, afresh: bool = False) -> None:
        view = self.view if self._roll_time.isActive() else replace(self.view, roll=None)
        self._spoil(*self.layout.arrange(view, self.showing, self.size))
        frame = camera.aimed(self.showing, view, self.size, self.layout.free(self.size), afresh)
        self.showing = msgspec.structs.replace(self.showing, frame=frame)
        if (ground := view.ground) is None or frame is None:
            return
        to_screen = camera.to_screen(
            frame, ground, self.size, self._true_cell * self.showing.true_scale
        )
        moved = to_screen != self.to_screen
        self.to_screen = to_screen
        seen = self.in_view
        self.pieces.resize(
            Sizing(ground.grid.cell, to_screen.m11()),
            (seen.left(), seen.top(), seen.right(), seen.bottom()),
        )
        if moved:
            self._spoil(self._image.rect())
            self.camera_moved.emit()

    def _show_pieces(self) -> None:
        """One who walks out of sight is kept until they have."""
        pieces = {glide.piece.id: glide.piece for glide in self._glides}
        pieces |= {piece.id: piece for piece in self.view.pieces}
        self.pieces.show_only(p for p in pieces.values() if not (p.hero and self.showing.figures))
        self._glide(self._gliding.currentValue() or 0.0)

    def _start_glides(self, glides: Sequence[Glide]) -> None:
        self._gliding.stop()
        self._land()
        self._glides = glides
        if glides:
            self._gliding.setDuration(min(800, 150 + 15 * max(len(each.points) for each in glides)))
            self._gliding.start()

    def _glide(self, share: float) -> None:
        for glide in self._glides:
            self.pieces.preview(glide.piece.id, glide.at(share))

    def _land(self) -> None:
        glides = self._glides
        self._glides = ()
        for glide in glides:
            self.pieces.preview(glide.piece.id, None)
        self._show_pieces()

    def _spoil_piece(self, at: Point, span: float) -> None:
        centre = self.to_screen.map(QPointF(*at))
        half = span * self.to_screen.m11() / 2
        wide = max(half, self.pieces.widest_name / 2) + 2
        high = half + 2.5 * self.pieces.name_size
        self._spoil(
            QRectF(centre.x() - wide, centre.y() - high, 2 * wide, 2 * high).toAlignedRect()
        )

    def _spoil(self, *parts: QRect) -> None:
        for part in parts:
            if not (part := part & self._image.rect()).isEmpty():
                self._stale += part
                self.spoiled.emit(part)
