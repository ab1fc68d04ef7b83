"""The thumbnails in the list of scenes, each made when it first comes into view."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ui.kit import theme
from ui.kit.cards import RECORD, Index
from ui.kit.worker import Worker
from ui.render.backdrop import Backdrop
from ui.render.layers import MapContent
from ui.render.map_layers import PLAYERS_LAYERS
from ui.render.map_pictures import MapArt
from ui.state.live_campaign import LiveCampaign
from vtt.media.tiles import thumbnail
from vtt.records.scenes import Scene
from vtt.views.walls import gm_lines

THUMBNAIL_SIZE = QSize(104, 66)


class SceneThumbnails(QStyledItemDelegate):
    """Paints a row whose record is a scene's id with that scene's thumbnail as its icon."""

    def __init__(self, live: LiveCampaign, art: MapArt, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._live = live
        self._art = art
        self._view = view
        self._worker = Worker(self)
        self._pictures: dict[str, QIcon] = {}
        self._plans: dict[int, QIcon] = {}  # by scene
        self.blank = _framed(QPixmap())  # by which a row is measured
        live.scenes_changed.connect(self._forget_plans)
        live.walls_changed.connect(self._forget_plans)

    def close(self) -> None:
        self._worker.close()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        filled = QStyleOptionViewItem(option)
        self.initStyleOption(filled, index)
        if scene := self._live.campaign.maybe(Scene, index.data(RECORD)):
            filled.icon = self._picture(scene.picture) if scene.picture else self._plan(scene)
        row = QStyle.ControlElement.CE_ItemViewItem
        self._view.style().drawControl(row, filled, painter, self._view)

    def _picture(self, key: str) -> QIcon:
        """Return a picture's thumbnail, which is blank until it is read in the background."""
        if key not in self._pictures:
            self._pictures[key] = self.blank
            read = self._live.campaign.files.read_apart
            self._worker.run(
                lambda _: thumbnail(key, read), partial(self._take_picture, key), self._live.refuse
            )
        return self._pictures[key]

    def _take_picture(self, key: str, data: bytes) -> None:
        small = QPixmap()
        small.loadFromData(data)
        self._pictures[key] = _framed(small)
        self._view.viewport().update()

    def _plan(self, scene: Scene) -> QIcon:
        """Return a plan of a scene's walls."""
        if scene.id not in self._plans:
            scale = 2 * min(
                THUMBNAIL_SIZE.width() / scene.width, THUMBNAIL_SIZE.height() / scene.height
            )
            plan = QPixmap(max(1, round(scene.width * scale)), max(1, round(scene.height * scale)))
            lines = gm_lines(self._live.campaign, scene.id, all_of_them=False)
            content = MapContent(self._live.gm_views.ground(scene), None, lines)
            backdrop = Backdrop(self._art, PLAYERS_LAYERS, content)
            backdrop.paint(plan, plan.rect(), QTransform.fromScale(scale, scale))
            self._plans[scene.id] = _framed(plan)
        return self._plans[scene.id]

    def _forget_plans(self) -> None:
        self._plans.clear()
        self._view.viewport().update()


def _framed(picture: QPixmap) -> QIcon:
    """Return an icon of the picture, centred on a card of the thumbnails' size."""
    frame = QPixmap(THUMBNAIL_SIZE * 2)
    frame.fill(QColor(theme.CARD))
    with QPainter(frame) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        place = picture.rect()
        place.setSize(picture.size().scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(frame.rect().center())
        painter.drawPixmap(place, picture)
    icon = QIcon(frame)
    icon.addPixmap(frame, QIcon.Mode.Selected)  # or Qt tints it
    return icon
