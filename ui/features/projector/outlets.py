"""Where the players' one picture goes: to their window, to their devices, or to both."""

from PySide6.QtCore import QObject, QSize, Signal

from ui.features.projector.displays import Displays
from ui.kit.awake import Awake
from ui.players.current import CurrentPicture
from ui.players.screen import PlayersScreen
from ui.render.map_pictures import MapArt
from vtt.session.players_presenter import AudienceName, ScreenState

_WITHOUT_A_SCREEN = QSize(960, 540)  # only the GM's preview draws it


class Outlets(QObject):
    """Keeps a picture for as long as anyone watches: the window's, or else one with no window."""

    changed = Signal()

    def __init__(self, displays: Displays, art: MapArt, current: CurrentPicture) -> None:
        super().__init__(displays)
        self._displays = displays
        self._art = art
        self._current = current
        self.devices_watch = False
        self._screens_size: QSize | None = None
        self._windowless: PlayersScreen | None = None
        self._awake = Awake()
        displays.changed.connect(self._arrange)

    @property
    def picture(self) -> PlayersScreen | None:
        window = self._displays.window
        return window.picture if window else self._windowless

    @property
    def audience(self) -> AudienceName:
        """Whose view the picture is given."""
        return "table" if self._displays.window else "devices"

    @property
    def states(self) -> dict[AudienceName, ScreenState]:
        """What the presenter is told of each audience."""
        table: ScreenState = "closed"
        if self._displays.window:
            table = "test pattern" if self._displays.pattern else "open"
        return {"table": table, "devices": "open" if self.devices_watch else "closed"}

    @property
    def is_seen(self) -> bool:
        """Whether the picture is before anyone, and no mere test pattern."""
        return "open" in self.states.values()

    @property
    def true_cell(self) -> float:
        """A cell's width in the picture at true scale, or 0. Only a window can be calibrated."""
        window = self._displays.window
        return window.true_cell if window else 0

    def set_devices_watch(self, watch: bool) -> None:
        self.devices_watch = watch
        self._awake.keep(watch)
        self._arrange()

    def fit_to_screens(self, size: QSize | None) -> None:
        """Note the size at which screens on the network want the picture, if any is connected."""
        self._screens_size = size
        self._arrange()

    def close(self) -> None:
        """Close the window and let the picture go, without a signal."""
        self.blockSignals(True)
        self.set_devices_watch(False)
        self._displays.close()

    def _arrange(self) -> None:
        window = self._displays.window
        if window:
            window.draw_finely_for(self._screens_size)
        if self.devices_watch and not window:
            self._windowless = self._windowless or PlayersScreen(self._art, self)
            self._windowless.resize(self._screens_size or _WITHOUT_A_SCREEN, true_cell=0)
        elif self._windowless:
            self._windowless.effects.stop()
            self._windowless.deleteLater()
            self._windowless = None
        self._current.replace(self.picture)
        self.changed.emit()
