"""The campaign clock, and what has fallen due on it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from ui.kit.popup import ask_text
from ui.kit.widgets import Label, button, column, empty, growing, icon_button, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations import timers
from vtt.queries.timers import Due, fallen_due
from vtt.text.durations import read_span

_SHOWN = 4


def _seconds(campaign: Campaign, text: str) -> int:
    return read_span(text, campaign.game.system.turns.round_seconds)


def ask_clock(parent: QWidget, table: LiveCampaign, focus: Focus) -> None:
    """Ask how far to move the clock on, and move it."""

    def move(text: str) -> None:
        seconds = _seconds(table.campaign, text)
        table.play(partial(timers.move_clock, table.campaign, focus.scene_id, seconds))

    ask_text(parent, "Move the clock on by", "10 min", "Move", move)


class DueList(QFrame):
    """The timers that have run out, to apply or postpone. It is hidden while there are none."""

    announced = Signal()  # something new has fallen due

    def __init__(self, table: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._table = table
        self._focus = focus
        self.dues: list[Due] = []
        self.setProperty("role", "alert")
        self._rows = column(spacing=2)
        apply_all = button("Apply all", lambda: self._apply(self.dues), "option")
        self.setLayout(
            column(
                row(Label("Due now", "accent"), None, apply_all),
                self._rows,
                spacing=3,
                margins=(8, 6),
            )
        )
        self.hide()
        table.settings_changed.connect(self.refresh)
        table.tokens_changed.connect(self.refresh)
        table.characters_changed.connect(self.refresh)

    def refresh(self) -> None:
        """List what is due now, and announce anything that was not listed before."""
        dues = fallen_due(self._table.campaign)
        if dues == self.dues:
            return
        news = set(dues) - set(self.dues)
        self.dues = dues
        empty(self._rows)
        for due in dues[:_SHOWN]:
            later = icon_button("clock-plus-outline", "Postpone", partial(self._postpone, due))
            now = icon_button("check", "Apply", partial(self._apply, [due]))
            self._rows.addLayout(row(growing(Label(due.title, wrap=True)), later, now, spacing=0))
        if len(dues) > _SHOWN:
            self._rows.addWidget(Label(f"and {len(dues) - _SHOWN} more", "muted"))
        self.setVisible(bool(dues))
        if news:
            self.announced.emit()

    def _apply(self, dues: list[Due]) -> None:
        self._table.play(
            partial(timers.apply_due, self._table.campaign, self._focus.scene_id, dues)
        )

    def _postpone(self, due: Due) -> None:
        campaign = self._table.campaign
        ask_text(
            self,
            "Postpone by",
            "1 round",
            "Postpone",
            lambda text: timers.postpone(campaign, due, _seconds(campaign, text)),
        )
