"""The campaign clock, and what has fallen due on it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from ui.kit.popup import ask_text
from ui.kit.widgets import Label, button, column, empty, framed, growing, icon_button, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations import timers
from vtt.queries.timers import Due, fallen_due, idle_turn_seconds
from vtt.text.durations import read_span, show_span

_SHOWN = 4


def _seconds(campaign: Campaign, text: str, fighting: bool = False) -> int:
    """Read a length of time. In a fight a turn is a round; outside one, it can be longer."""
    turn_seconds = None if fighting else idle_turn_seconds(campaign)
    return read_span(text, campaign.game.system.turns.round_seconds, turn_seconds)


def _alike(dues: list[Due]) -> list[list[Due]]:
    """Return the timers in groups that start the same action, such as twelve corpses rising."""
    groups: dict[str, list[Due]] = {}
    for due in dues:
        groups.setdefault(due.action, []).append(due)
    return list(groups.values())


def ask_clock(parent: QWidget, live: LiveCampaign, focus: Focus) -> None:
    """Ask how far to move the clock on, and move it."""

    def move(text: str) -> None:
        seconds = _seconds(live.campaign, text)
        live.play(partial(timers.move_clock, live.campaign, focus.scene_id, seconds))

    ask_text(parent, "Move the clock on by", "10 min", "Move", move)


class DueList(QFrame):
    """The timers that have run out, to apply or postpone, and any wait that has stopped halfway.

    It is hidden while there is neither.
    """

    announced = Signal()  # something new has fallen due

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self.dues: list[Due] = []
        self._wait = 0
        self.setProperty("role", "alert")
        self._rows = column(spacing=2)
        self._due_heading = framed(
            row(Label("Due now", "accent"), None, button("Apply all", self._apply_all, "option"))
        )
        self.stopped = Label(wrap=True)
        stop = button("Stop here", partial(live.do, timers.drop_wait), "option")
        self._wait_buttons = framed(row(None, stop, button("Go on", self._go_on, "primary")))
        self.setLayout(
            column(
                self._due_heading,
                self._rows,
                self.stopped,
                self._wait_buttons,
                spacing=3,
                margins=(8, 6),
            )
        )
        self.hide()
        live.settings_changed.connect(self.refresh)
        live.tokens_changed.connect(self.refresh)
        live.characters_changed.connect(self.refresh)

    def refresh(self) -> None:
        """List what is due now, and announce anything that was not listed before."""
        dues = fallen_due(self._live.campaign)
        wait = max(0, self._live.campaign.settings.wait)
        if (dues, wait) == (self.dues, self._wait):
            return
        has_news = bool(set(dues) - set(self.dues)) or (wait > 0 and wait != self._wait)
        self.dues = dues
        self._wait = wait
        self._list_dues()
        self._due_heading.setVisible(bool(dues))
        self.stopped.say(f"The clock has stopped, with {show_span(wait)} to go." if wait else "")
        self._wait_buttons.setVisible(wait > 0)
        self.setVisible(bool(dues or wait))
        if has_news:
            self.announced.emit()

    def _list_dues(self) -> None:
        empty(self._rows)
        groups = _alike(self.dues)
        for group in groups[:_SHOWN]:
            more = f", and {len(group) - 1} more alike" if len(group) > 1 else ""
            title = Label(group[0].title + more, wrap=True)
            later = icon_button("clock-plus-outline", "Postpone", partial(self._postpone, group))
            now = icon_button("check", "Apply", partial(self._apply, group))
            self._rows.addLayout(row(growing(title), later, now, spacing=0))
        if unlisted := sum(map(len, groups[_SHOWN:])):
            self._rows.addWidget(Label(f"and {unlisted} more", "muted"))

    def _apply_all(self) -> None:
        """Apply all that is due. A clock that has stopped stays so, until Go on."""
        if self._wait:
            self._apply(self.dues)
        else:
            self._go_on()

    def _go_on(self) -> None:
        self._live.play(partial(timers.go_on, self._live.campaign, self._focus.scene_id))

    def _apply(self, dues: list[Due]) -> None:
        self._live.play(partial(timers.apply_due, self._live.campaign, self._focus.scene_id, dues))

    def _postpone(self, dues: list[Due]) -> None:
        campaign = self._live.campaign
        fighting = self._focus.fight is not None
        ask_text(
            self,
            "Postpone by",
            "1 round",
            "Postpone",
            lambda text: timers.postpone(campaign, dues, _seconds(campaign, text, fighting)),
        )
