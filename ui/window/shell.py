"""Which campaign is open. Each gets a window of its own, so nothing of the last one lingers."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from rules.errors import Refusal
from ui.kit import menus
from ui.kit.commands import Command
from ui.kit.files import ask_for_campaign
from ui.kit.widgets import no_mnemonic
from ui.state.preferences import Preferences
from ui.window.main_window import MainWindow
from vtt.campaign.campaign import Campaign
from vtt.disk import folders
from vtt.disk.file_names import real_path
from vtt.records.characters import Character
from vtt.session.opening import open_campaign
from vtt.store.backups import InUse
from vtt.store.files import free_path


class Shell(QObject):
    """Opens campaigns, and replaces the GM's window whenever the campaign or its game changes."""

    def __init__(self) -> None:
        super().__init__()
        self.window: MainWindow | None = None
        self._preferences = Preferences()
        self._failed_path: Path | None = None  # the last campaign that would not open

    def start(self, campaign: Campaign | None) -> MainWindow:
        """Show that campaign, else the last one, else a copy of the demo."""
        trouble = ""
        if campaign is None and (recent := self._preferences.recent):
            try:
                campaign = open_campaign(recent[0])
            except InUse:
                raise
            except Refusal as refusal:
                trouble = f"{refusal} Here is the demo instead."
                self._failed_path = recent[0]
        window = self.show(campaign or _fresh_demo())
        if trouble:
            window.alerts.say(trouble, "restore")
        elif news := self._preferences.take_news():
            window.alerts.say(news)
        return window

    def alert(self, text: str) -> None:
        """Show a warning, but not at once: an error can come in the middle of painting."""
        if self.window:
            QTimer.singleShot(0, self.window, partial(self.window.alerts.say, text))

    def open(self, path: Path) -> None:
        """Go over to another campaign. If it cannot be opened, the one in play carries on."""
        assert self.window is not None
        if real_path(path) == real_path(self.window.live.campaign.path):
            return
        if self._may_leave():
            self._failed_path = path
            if self.window.live.do(lambda _: self.show(open_campaign(path))):
                self._failed_path = None

    def show(self, campaign: Campaign) -> MainWindow:
        """Give a campaign a new window, and close the old window."""
        old = self.window
        if old:
            old.context.docks.save_layout()
        try:
            campaign.keep()
            window = MainWindow(campaign, self._preferences, self._commands())
        except BaseException:
            if not self._is_in_play(campaign):
                campaign.close()
            raise
        self.window = window
        self._preferences.opened(campaign.path)
        file_menu = window.menus["File"]
        file_menu.insertMenu(file_menu.actions()[2], self._recent_menu(window))
        window.closed.connect(partial(self._closed, window))
        window.saving.moved.connect(lambda: self._preferences.opened(campaign.path))
        window.context.requests.open_campaign.connect(self._open_soon)
        window.live.game_replaced.connect(partial(self._rebuild, window))
        window.show()
        if old:
            window.context.events.replacing.emit(old)
            old.close()
        return window

    def _open_soon(self, path: Path) -> None:
        """Open a campaign once the present event is over: it closes the window that asks."""
        QTimer.singleShot(0, self, partial(self.open, path))

    def _rebuild(self, window: MainWindow) -> None:
        """Replace a window whose campaign has changed its game, once the step is over."""

        def reopen() -> None:
            said = window.context.overlays.toast.message
            chosen = window.focus.character_id
            fresh = self.show(window.live.campaign)
            fresh.context.events.rebuilt.emit(window)
            if chosen and fresh.live.campaign.maybe(Character, chosen):
                fresh.focus.select_character(chosen)
            fresh.live.said.emit(said)

        window.setUpdatesEnabled(False)
        QTimer.singleShot(0, window, reopen)

    def _closed(self, window: MainWindow) -> None:
        """Close a closed window's campaign, unless a new window has taken it over."""
        if window is self.window:
            self.window = None
        window.hide()  # first: a field that loses the focus may still save
        campaign = window.live.campaign
        if not self._is_in_play(campaign):
            campaign.keep().rescued = partial(self._tell_of_late_rescue, campaign)
            campaign.close()
        window.deleteLater()

    def _is_in_play(self, campaign: Campaign) -> bool:
        return self.window is not None and self.window.live.campaign is campaign

    def _may_leave(self) -> bool:
        return self.window is not None and self.window.unsaved.may_leave()

    def _tell_of_late_rescue(self, campaign: Campaign, news: str) -> None:
        """Tell of a campaign that was rescued while it closed, now or at the next start."""
        if self.window:
            self.window.alerts.say(news)
        else:
            self._preferences.opened(campaign.path)
            self._preferences.keep_news(news)

    def _commands(self) -> list[Command]:
        return [
            Command("new", "New campaign…", self._ask_new, ("Ctrl+N",), menu=menus.FILE_OPEN),
            Command("open", "Open campaign…", self._ask_open, ("Ctrl+O",), menu=menus.FILE_OPEN),
            Command(
                "restore",
                "Restore a backup…",
                self._ask_restore,
                words="recover lost",
                menu=menus.FILE_SAVE.at(3),
            ),
            Command("demo", "Open a fresh demo", self._open_demo, menu=menus.HELP_TOPICS.at(3)),
            Command(
                "bug_report",
                "Copy details for a bug report",
                self._copy_bug_report,
                words="error crash version problem",
                menu=menus.HELP_TOPICS.at(4),
            ),
        ]

    def _copy_bug_report(self) -> None:
        from ui.window.bug_report import copy_bug_report  # slow to import

        copy_bug_report()
        if self.window:
            self.window.live.said.emit("The details are copied. They hold nothing of a campaign.")

    def _recent_menu(self, window: MainWindow) -> QMenu:
        menu = QMenu("Recent", window)
        menu.menuAction().setMenuRole(QAction.MenuRole.NoRole)
        for path in self._preferences.recent[1:]:
            menu.addAction(no_mnemonic(f"{path.stem}  ({path.parent})"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No other campaigns yet").setEnabled(False)
        return menu

    def _ask_new(self) -> None:
        from ui.window.new_campaign import NewCampaign

        if self.window and self._may_leave():
            dialog = NewCampaign(self.window)
            dialog.created.connect(self._show_new)
            dialog.show()

    def _show_new(self, campaign: Campaign) -> None:
        if self._may_leave():  # more may have been typed while the form was open
            self.show(campaign)
        else:
            campaign.close()

    def _ask_open(self) -> None:
        if self.window and (path := ask_for_campaign(self.window, "Open campaign")):
            self.open(path)

    def _ask_restore(self) -> None:
        from ui.window.restore import RestoreDialog

        if self.window and self._may_leave():
            dialog = RestoreDialog(self._failed_path or self.window.live.campaign.path, self.window)
            dialog.restored.connect(self._open_restored)
            dialog.show()

    def _open_restored(self, path: Path, warning: str) -> None:
        """Open a restored backup, less any device that has been removed since it was made."""
        from vtt.session.phones.guest_list import GuestList

        admitted = GuestList(self.window.live.campaign).guests if self.window else {}
        self.open(path)
        if not (self.window and self.window.live.campaign.path == path):
            return
        self.window.live.do(lambda campaign: GuestList(campaign).keep_only(admitted))
        if warning:
            self.window.alerts.say(warning)

    def _open_demo(self) -> None:
        if self.window and self._may_leave():
            self.window.live.do(lambda _: self.show(_fresh_demo()))


def _fresh_demo() -> Campaign:
    from vtt.session.demo import create_demo

    return create_demo(free_path(folders.campaigns(), "Demo"))
