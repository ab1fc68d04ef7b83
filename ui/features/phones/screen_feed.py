"""Keeps the screens on the network up to date with the players' picture."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt

from ui.features.phones.request_router import RequestRouter
from ui.features.phones.screen_stream import ScreenStream
from ui.features.phones.screen_tiles import LARGEST
from ui.features.phones.sharing import SCREENS, Sharing
from ui.workspace.context import FeatureContext
from vtt.server.messages import DeviceId
from vtt.server.requests import Measure

_SMALLEST = QSize(320, 320)


class ScreenFeed(QObject):
    """Has the picture fit the largest screen, and streams it while any is connected."""

    def __init__(self, context: FeatureContext, sharing: Sharing, router: RequestRouter) -> None:
        super().__init__(sharing)
        self._context = context
        self._sharing = sharing
        self._sizes: dict[DeviceId, QSize] = {}  # as each screen last told
        self._size: QSize | None = None  # of the picture, while a screen is connected
        self._was_blackout = False
        self.stream = ScreenStream(partial(sharing.publish, SCREENS), self)
        router.for_screens(Measure, self._take_measure)
        sharing.changed.connect(self._follow_screens)
        context.current_picture.replaced.connect(self._follow_picture)
        context.events.presented.connect(self._follow_picture)
        context.events.closing.connect(self.stream.close)

    def _take_measure(self, device: DeviceId, measure: Measure) -> None:
        self._sizes[device] = picture_size_for(QSize(measure.width, measure.height))
        self._follow_screens()

    def _follow_screens(self) -> None:
        sizes = [self._sizes.get(each, LARGEST) for each in self._sharing.screens_here]
        size = max(sizes, key=lambda each: each.width() * each.height(), default=None)
        if size == self._size:
            return
        self._size = size
        self._context.requests.fit_to_screens.emit(size)
        self._follow_picture()

    def _follow_picture(self) -> None:
        is_blackout = self._context.presenter.blackout
        if is_blackout and not self._was_blackout:
            self.stream.show(None)  # which waits for no encoding
        self._was_blackout = is_blackout
        self.stream.show(self._context.current_picture.picture if self._size else None)
        self.stream.hurry()


def picture_size_for(screen: QSize) -> QSize:
    """Return the size of the picture for a screen: its own, within limits."""
    largest = LARGEST.transposed() if screen.height() > screen.width() else LARGEST
    fitted = screen.scaled(largest, Qt.AspectRatioMode.KeepAspectRatio)
    return screen.boundedTo(fitted).expandedTo(_SMALLEST)
