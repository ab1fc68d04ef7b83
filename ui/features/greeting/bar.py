"""The bar that greets the GM: the demo's welcome, or where the last game night left off."""

from PySide6.QtWidgets import QFrame

from ui.kit.commands import Commands
from ui.kit.widgets import Label, growing, icon_button, row
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.queries.nights import last_night, night_title
from vtt.queries.timers import running_timers
from vtt.records import LogEntry

_MOST_TIMERS = 6


class Greeting(QFrame):
    """Shows the campaign's news and its welcome or recap. It is hidden if there is none."""

    def __init__(self, live: LiveCampaign, commands: Commands) -> None:
        super().__init__()
        self._live = live
        welcome = live.campaign.bookmarks.welcome
        self.setProperty("role", "card")
        parts = live.campaign.bookmarks.news, welcome or _recap(live.campaign)
        self.label = Label("\n".join(filter(None, parts)), wrap=True)
        if welcome:
            action = commands.button("new", "Start your own…", "option")
        else:
            action = commands.button("last_night", "Read its log", "option")
        close = icon_button("close", "Dismiss", self._dismiss)
        self.setLayout(row(growing(self.label), action, close, margins=(10, 4)))
        if not self.label.text():
            self.hide()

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
