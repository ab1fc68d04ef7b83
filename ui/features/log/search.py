"""The bar that narrows the log to some words, or to one game night."""

from PySide6.QtWidgets import QComboBox, QFrame

from ui.features.log.entries import LogModel
from ui.kit.widgets import LineEntry, column
from vtt.campaign.campaign import Campaign
from vtt.queries.nights import last_night, night_title


class LogSearch(QFrame):
    """A search line and a list of game nights. It is hidden until it is opened."""

    def __init__(self, campaign: Campaign, model: LogModel) -> None:
        super().__init__()
        self._campaign = campaign
        self._model = model
        self.entry = LineEntry("Search the log", placeholder="Search")
        self.night = QComboBox()
        self.night.setAccessibleName("Game night")
        self.night.setMinimumContentsLength(10)
        self.night.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setLayout(column(self.entry, self.night, spacing=4))
        self.entry.textChanged.connect(self._narrow)
        self.night.activated.connect(self._narrow)
        self.entry.escaped.connect(self.put_away)
        self.hide()

    def open(self, night: int = 0) -> None:
        """Show the bar, set to one game night or, for 0, to all."""
        self.night.clear()
        self.night.addItem("All game nights", 0)
        for each in range(last_night(self._campaign), 0, -1):
            self.night.addItem(night_title(self._campaign, each), each)
        self.night.setCurrentIndex(self.night.findData(night))
        self.show()
        self.entry.setFocus()
        self._narrow()

    def put_away(self) -> None:
        """Hide the bar, and list the whole log again."""
        if not self.isHidden():
            self.night.clear()
            self.entry.clear()
            self.hide()
            self._narrow()

    def _narrow(self) -> None:
        self._model.narrow(self.entry.text().casefold().split(), self.night.currentData() or 0)
