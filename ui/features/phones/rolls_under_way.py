"""Tells the GM, over the map, of the rolls that players have begun and have yet to finish."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from ui.kit.widgets import Label, button, column, empty, framed, growing, row, styled
from vtt.campaign.campaign import Campaign
from vtt.session.phones.jobs import PlayersJob


class RollsUnderWay(QFrame):
    """A line for each, so that the GM does not move on too soon, and can take a die said aloud."""

    taken_over = Signal(PlayersJob)

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self._campaign = campaign
        self._jobs: list[PlayersJob] = []
        self._column = column(spacing=4, margins=(11, 6))
        self.setLayout(self._column)
        styled(self, "floating")

    def display(self, jobs: list[PlayersJob]) -> None:
        jobs = [each for each in jobs if self._campaign.has_sheet(each.hero_id)]
        if jobs == self._jobs:
            return
        self._jobs = jobs
        self.hide()
        empty(self._column)
        for job in jobs:
            name = self._campaign.sheet(job.hero_id).name
            title = Label(job.title or f"{name} rolls", "strong")
            words = column(title, Label(f"Waiting for {name}’s phone", "muted"), spacing=0)
            take = button("Answer here", partial(self.taken_over.emit, job), hint="Or call it off")
            take.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._column.addWidget(framed(row(growing(framed(words)), take)))
        self.setVisible(bool(jobs))
