"""The GM's window for one campaign: a frame that the features fill."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QMainWindow

from ui.canvas.gm_canvas import GmCanvas
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.holder import Holder
from ui.kit.pump import Pump
from ui.kit.widgets import Label, framed, growing, row, window_title
from ui.kit.worker import Worker
from ui.render.map_pictures import MapArt
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from ui.state.preferences import Preferences
from ui.window.alerts import AlertBar
from ui.window.help import show_about, show_keys
from ui.window.history_commands import HistoryStatus
from ui.window.installed_features import install_features
from ui.window.menu_bar import build_menu_bar
from ui.window.saving import Saving
from ui.window.unsaved_work import UnsavedWork
from ui.workspace.context import FeatureContext, Requests, WindowEvents
from ui.workspace.docks import Docks
from ui.workspace.map_area import MapArea
from ui.workspace.map_overlays import MapOverlays
from ui.workspace.pending_edits import PendingEdits
from ui.workspace.players_hands import PlayersHands
from vtt.campaign.campaign import Campaign
from vtt.disk.file_names import file_stem
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Scene
from vtt.session.players_presenter import Presenter
from vtt.store.editing import Notice
from vtt.text.key_names import native_keys


class MainWindow(QMainWindow):
    """The map, the menu bar, the status bar and saving. All else is installed by features."""

    closed = Signal()

    def __init__(
        self, campaign: Campaign, preferences: Preferences, file_commands: Iterable[Command]
    ) -> None:
        super().__init__()
        self.live = LiveCampaign(campaign, self)
        self.focus = Focus(self.live)
        self.commands = Commands(self)
        self.commands.add(*file_commands, *self._own_commands())
        history = HistoryStatus(self.live, self.focus, self.commands)
        art = MapArt(campaign.files.read_apart, self)
        self.canvas = GmCanvas(self.live, self.focus, art)
        self.context = self._make_context(preferences)
        self.alerts = AlertBar(self.commands)
        self.context.map_area.add_bar(self.alerts)
        self._add_rules_warning()
        self.saving = Saving(self.live, self.commands, self.alerts)

        install_features(self.context)

        self.unsaved = UnsavedWork(self.live, self.context.pending_edits, self.saving, self.alerts)
        self.unsaved.troubled.connect(history.show_trouble)
        self.saving.moved.connect(self._show_title)
        middle = Holder()
        self.setCentralWidget(middle)
        middle.hold(self.context.map_area.assemble(self.context.overlays))
        self._build_menu_bar()
        self._build_status_bar(history)
        self._watch_map_pictures(art)
        self._keep_commands_current()
        self._show_title()
        self.context.docks.restore_layout()
        self.canvas.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.context.docks.follow_window()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self.unsaved.may_leave():
            event.ignore()
            return
        self.context.pending_edits.save()
        self.saving.close()
        self.context.events.closing.emit()
        for pump in self.findChildren(Pump):
            pump.close()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        for worker in self.findChildren(Worker):
            worker.close()
        self.canvas.keep_camera()
        self.context.docks.save_layout()
        super().closeEvent(event)
        self.closed.emit()

    def _make_context(self, preferences: Preferences) -> FeatureContext:
        presenter = Presenter(self.live.campaign, self.live.players_views, self.live.refuse)
        overlays = MapOverlays(self.live, self.focus, self.canvas)
        return FeatureContext(
            window=self,
            live=self.live,
            presenter=presenter,
            focus=self.focus,
            canvas=self.canvas,
            preferences=preferences,
            commands=self.commands,
            docks=Docks(self, preferences),
            map_area=MapArea(),
            overlays=overlays,
            pending_edits=PendingEdits(self),
            hands=PlayersHands(self.live, presenter, self.focus, overlays.prompt, self),
            requests=Requests(self),
            events=WindowEvents(self),
        )

    def _own_commands(self) -> list[Command]:
        return [
            Command("house_rules", "House rules…", self._open_house_rules, menu=menus.FILE_RULES),
            Command(
                "own_game",
                "Your own game…",
                self._open_system_editor,
                words="system editor homebrew rules",
                menu=menus.FILE_RULES,
            ),
            Command("quit", "Quit", self._quit, ("Ctrl+Q",), menu=menus.FILE_QUIT),
            Command(
                "palette",
                "Find anything…",
                self._open_palette,
                ("Ctrl+K",),
                menu=menus.HELP_TOPICS.at(1),
            ),
            Command(
                "keys",
                "Keys",
                lambda: show_keys(self, self.menus),
                ("F1", "?"),
                menu=menus.HELP_TOPICS.at(2),
            ),
            Command(
                "about", "About Lantern Table", partial(show_about, self), menu=menus.HELP_TOPICS
            ),
            Command(
                "next_pane",
                "Go to the next pane",
                lambda: self.context.docks.focus_next(self.canvas),
                ("F6",),
                menu=menus.VIEW_LAYOUT,
            ),
            Command(
                "reset_panes",
                "Put the panes back",
                lambda: self.context.docks.reset_layout(),
                menu=menus.VIEW_LAYOUT,
            ),
        ]

    def _add_rules_warning(self) -> None:
        """Add the bar that says why the game's rules are off, which no other alert replaces."""
        warning = AlertBar(self.commands)
        self.context.map_area.add_bar(warning)
        if trouble := self.live.campaign.rules_trouble:
            warning.say(f"This campaign is open with its rules off. {trouble}", "own_game")

    def _build_menu_bar(self) -> None:
        for pane in self.context.docks.panes:
            self.commands.put_in_menu(pane.toggleViewAction(), menus.VIEW_PANES)
        self.menus = build_menu_bar(self.menuBar(), self.commands.menu_entries)
        # Kept, because the menu bar does not take it from Python.
        self._palette_button = self.commands.button(
            "palette", native_keys("Ctrl+K  find anything"), "flat"
        )
        self.menuBar().setCornerWidget(self._palette_button)

    def _build_status_bar(self, history: HistoryStatus) -> None:
        hint = Label(self.canvas.tool.hint, "muted")
        self.canvas.tool_changed.connect(lambda: hint.setText(self.canvas.tool.hint))
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.setContentsMargins(8, 0, 8, 0)
        line = Holder()
        line.hold(framed(row(growing(hint), history, spacing=6)))
        bar.addWidget(line, 1)

    def _watch_map_pictures(self, art: MapArt) -> None:
        """Tell of the work on maps' pictures, and retry a broken one that may now be whole."""
        art.started.connect(self.live.started)
        art.started.connect(self.commands.refresh)
        art.failed.connect(self.live.refused)
        self.saving.moved.connect(lambda: art.try_again(art.broken | art.cutouts.broken))
        self.live.changing.connect(lambda notice: art.try_again(_pictures_added(notice)))

    def _keep_commands_current(self) -> None:
        self._is_amid_change = False
        self.live.changing.connect(self._begin_change)
        self.live.changed.connect(self._end_change)
        for signal in (
            self.focus.scene_changed,
            self.focus.selection_changed,
            self.focus.character_changed,
            self.context.overlays.progress.cancelled,
        ):
            signal.connect(self._refresh_commands)
        self.commands.refresh()

    def _begin_change(self) -> None:
        self._is_amid_change = True

    def _end_change(self) -> None:
        self._is_amid_change = False
        self.commands.refresh_after_command()

    def _refresh_commands(self) -> None:
        """Refresh the commands, unless a change is under way, which does so at its end."""
        if not self._is_amid_change:
            self.commands.refresh()

    def _show_title(self) -> None:
        """Show the campaign's name, and its file's if that differs, as a restored backup's does."""
        title = self.live.campaign.settings.name
        path = self.live.campaign.path
        if path.stem != file_stem(title):
            title += f" · {path.name}"
        self.setWindowTitle(window_title(f"{title} · Lantern Table"))

    def _quit(self) -> None:
        if self.unsaved.may_leave():
            self.close()

    def _open_house_rules(self) -> None:
        from ui.window.house_rules import HouseRules

        self.context.show_dialog(HouseRules, partial(HouseRules, self.live, self))

    def _open_system_editor(self) -> None:
        from ui.system_editor.editor import SystemEditor

        make = partial(SystemEditor, self.live, self)
        self.context.show_dialog(SystemEditor, make, undoable=False)

    def _open_palette(self) -> None:
        from ui.window.palette import Palette
        from ui.window.palette_entries import campaign_entries, command_entries, deed_entries

        records = campaign_entries(self.live.campaign, self.focus)
        deeds = deed_entries(self.live.campaign, self.focus)
        Palette(self, [*command_entries(self.commands), *deeds, *records])


def _pictures_added(notice: Notice) -> set[str]:
    """Return the pictures of the scenes and cutouts that a step has made."""
    added = (change.after for change in notice.changes if change.before is None)
    return {each.picture for each in added if isinstance(each, Scene | Cutout) and each.picture}
