"""Where any feature finds the players' picture."""

from PySide6.QtCore import QObject, Signal

from ui.players.screen import PlayersScreen


class CurrentPicture(QObject):
    """Holds the one players' picture, which is another whenever their window opens or closes."""

    replaced = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.picture: PlayersScreen | None = None

    def replace(self, picture: PlayersScreen | None) -> None:
        if picture is not self.picture:
            self.picture = picture
            self.replaced.emit()
