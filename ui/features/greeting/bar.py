"""The bar that greets the GM: the demo's welcome, or where the last game night left off."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame

from ui.kit.commands import Commands
from ui.kit.widgets import Label, button, growing, icon_button, row
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.queries.nights import last_night, night_title
from vtt.queries.timers import running_timers
from vtt.records.log import LogEntry
from vtt.text.key_names import native_keys

_MOST_TIMERS = 6
_NARROW = 560  # pixels, under which the buttons go below the words


class Greeting(QFrame):
    """Shows the campaign's news and its recap, or its welcome a tip at a time, if it has any."""

    def __init__(self, live: LiveCampaign, commands: Commands) -> None:
        super().__init__()
        self._live = live
        self._tips = native_keys(live.campaign.bookmarks.welcome).splitlines()
        self._place = 0
        self.setProperty("role", "card")
        self.label = Label(wrap=True)
        self._back = icon_button("chevron-left", "Previous tip", lambda: self._turn(-1))
        self._next = button("Next tip", lambda: self._turn(1), "option")
        if self._tips:
            self._action = commands.button("new", "Start your own…", "option")
        else:
            self._action = commands.button("last_night", "Read its log", "option")
        close = icon_button("close", "Dismiss", self._dismiss)
        buttons = row(None, self._back, self._next, self._action, close)
        self._box = row(growing(self.label), buttons, spacing=4, margins=(10, 4))
        self.setLayout(self._box)
        self._turn(0)
        if not self.label.text():
            self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        self._box.setDirection(ways.TopToBottom if self.width() < _NARROW else ways.LeftToRight)

    def _turn(self, by: int) -> None:
        """Show the tip that is so many further on. Without a welcome, show the recap."""
        campaign = self._live.campaign
        self._place += by
        words = self._tips[self._place] if self._tips else _recap(campaign)
        self.label.setText("\n".join(filter(None, (campaign.bookmarks.news, words))))
        has_more = self._place + 1 < len(self._tips)
        self._next.setText(f"Next tip ({self._place + 1}/{len(self._tips)})")
        self._back.setVisible(self._place > 0)
        self._next.setVisible(has_more)
        self._action.setVisible(self._place == 0 or not has_more)

    def _dismiss(self) -> None:
        if self._live.campaign.bookmarks.welcome:
            self._live.do(lambda campaign: campaign.bookmarks.set_welcome(""))
        if self._live.campaign.bookmarks.news:
            self._live.do(lambda campaign: campaign.bookmarks.set_news(""))
        self.hide()


def _recap(campaign: Campaign) -> str:
    """Return how the last game night ended, and which timers still run."""
    lines = []
    timers = running_timers(campaign)
    if night := last_night(campaign):
        last = campaign.newest(LogEntry, 1, undone=False)[0]
        ending = (last.title or last.lines[0].text)[:100]
        lines.append(f"{night_title(campaign, night)}. It ended with: {ending}")
    if timers:
        listed = timers[:_MOST_TIMERS]
        if len(timers) > _MOST_TIMERS:
            listed.append(f"and {len(timers) - _MOST_TIMERS} more")
        lines.append(f"Timers still running: {' · '.join(listed)}")
    return "\n".join(lines)
