"""The form in which a portrait is cropped and zoomed."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QSlider, QWidget

from ui.kit import theme
from ui.kit.pan_and_zoom import PanAndZoom
from ui.kit.popup import Popup
from ui.kit.widgets import Label, button, column, row
from ui.render.token_art import disc_brush, rim_color
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import CharacterView
from vtt.geometry.crop import Crop
from vtt.media.portraits import likely_crop
from vtt.operations.portraits import crop_portrait
from vtt.records.characters import Character

_SIDE = 294
_CIRCLE = 210
_STEP = 1.04  # of the zoom, for one step of the slider
_MOST_STEPS = 70
_NOTCH = 3  # steps, for a key
_ARROWS = {
    Qt.Key.Key_Left: QPointF(-8, 0),
    Qt.Key.Key_Right: QPointF(8, 0),
    Qt.Key.Key_Up: QPointF(0, -8),
    Qt.Key.Key_Down: QPointF(0, 8),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: _NOTCH, Qt.Key.Key_Equal: _NOTCH, Qt.Key.Key_Minus: -_NOTCH}


class CropView(QWidget):
    """A picture behind a token's rim, which pans and zooms as the map does, and by the keys."""

    zoomed = Signal(int)

    def __init__(self, picture: QImage, crop: Crop, look: CharacterView) -> None:
        self._gestures: PanAndZoom | None = None  # Qt sends events before it can be made
        super().__init__()
        self._picture = picture
        self._look = look
        self._longer = max(picture.width(), picture.height())
        self._held_at = QPointF()
        self.crop = crop
        self.setFixedSize(_SIDE, _SIDE)
        self.setAccessibleName("Portrait")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._gestures = PanAndZoom(self)
        self._gestures.panned.connect(self._slide)
        self._gestures.zoomed.connect(self._zoom_by)

    @property
    def steps(self) -> float:
        """How far it is zoomed in from the whole picture."""
        return math.log(self._longer / self.crop.side, _STEP)

    def set_crop(self, crop: Crop) -> None:
        self.crop = crop.within(self._picture.width(), self._picture.height())
        self.zoomed.emit(round(self.steps))
        self.update()

    def zoom_to(self, steps: float, about: QPointF | None = None) -> None:
        """Zoom so that what is at a point of the widget, or else in its middle, stays there."""
        side = self._longer / _STEP ** min(max(steps, 0), _MOST_STEPS)
        aside = QPointF() if about is None else about - QRectF(self.rect()).center()
        shift = aside * (self.crop.side - side) / _CIRCLE
        self.set_crop(Crop(self.crop.x + shift.x(), self.crop.y + shift.y(), side))

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect())
        circle = QPainterPath()
        circle.addEllipse(whole.center(), _CIRCLE / 2, _CIRCLE / 2)
        outside = QPainterPath()
        outside.addRect(whole)
        outside.addPath(circle)
        scale = _CIRCLE / self.crop.side
        corner = whole.center() - QPointF(self.crop.x, self.crop.y) * scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(whole, QColor(theme.EDGE))
            painter.fillPath(circle, disc_brush(self._look, circle.boundingRect()))
            painter.drawImage(QRectF(corner, self._picture.size().toSizeF() * scale), self._picture)
            painter.fillPath(outside, QColor(16, 18, 22, 170))
            painter.strokePath(circle, QPen(QColor(rim_color(self._look)), 8))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self._slide(event.position() - self._held_at)
        self._held_at = event.position()

    def event(self, event: QEvent) -> bool:
        return bool(self._gestures and self._gestures.take(event)) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self._slide(_ARROWS[key])
        elif key in _ZOOM_KEYS:
            self.zoom_to(self.steps + _ZOOM_KEYS[key])
        else:
            super().keyPressEvent(event)

    def _zoom_by(self, factor: float, about: QPointF) -> None:
        self.zoom_to(self.steps + math.log(factor, _STEP), about)

    def _slide(self, by: QPointF) -> None:
        shift = by * self.crop.side / _CIRCLE
        self.set_crop(Crop(self.crop.x - shift.x(), self.crop.y - shift.y(), self.crop.side))


def ask_crop(parent: QWidget, live: LiveCampaign, character_id: int) -> None:
    """Open a popup in which a character's portrait is cropped."""
    character = live.campaign.get(Character, character_id)
    key = character.whole_picture
    original = live.do(lambda campaign: campaign.files.read(key)) if key else None
    if not original:
        return
    picture = QImage.fromData(original)
    whole = Crop(picture.width() / 2, picture.height() / 2, max(picture.width(), picture.height()))
    view = CropView(picture, character.crop or whole, live.gm_views.look(character_id))
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setMaximum(_MOST_STEPS)
    slider.setValue(round(view.steps))
    slider.setAccessibleName("Zoom")
    slider.actionTriggered.connect(lambda _: view.zoom_to(slider.sliderPosition()))
    view.zoomed.connect(slider.setValue)
    reset = button("Reset", lambda: view.set_crop(likely_crop(original)), "chip")
    hint = Label("Drag to move it, and pinch or turn the wheel to zoom.", "muted")
    form = column(view, row(Label("Zoom", "muted"), slider, reset), hint)

    def accept() -> None:
        crop_portrait(live.campaign, character_id, view.crop)

    Popup(parent, f"{character.name}’s portrait", form, "Crop", accept).open(view)
