"""The GM's window for one campaign. It only puts the parts together."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QWidget

from ui.canvas.art import MapArt
from ui.canvas.gm_canvas import GmCanvas
from ui.dice.tray import DiceTray
from ui.focus import Focus
from ui.initiative.pane import InitiativePane
from ui.kit.commands import Command, Commands
from ui.kit.pane import Pane
from ui.kit.pump import Pump
from ui.kit.widgets import Label, column, framed, growing, row
from ui.kit.worker import Worker
from ui.library.pane import LibraryPane
from ui.log.pane import LogPane
from ui.prep.exporting import Exporter
from ui.prep.grid_check import GridCheck
from ui.prep.importing import Importer
from ui.prep.notes_pane import NotesPane
from ui.prep.scene_list import SceneList
from ui.prep.tables_pane import TablesPane
from ui.projector.commands import ProjectorCommands
from ui.projector.control import Projector
from ui.projector.frame_handle import FrameHandle
from ui.projector.preview import Preview
from ui.sheet.pane import SheetPane
from ui.sheet.party import PartyTable
from ui.table import Table
from ui.tools.horde_commands import HordeCommands
from ui.tools.map_menus import MapMenus
from ui.tools.sight_commands import SightCommands
from ui.tools.token_commands import TokenCommands
from ui.tools.toolbox import Toolbox
from ui.window.arrivals import Arrivals
from ui.window.clipboard import Clipboard
from ui.window.finds import campaign_finds
from ui.window.greeting import Greeting
from ui.window.help import show_about, show_keys
from ui.window.history_commands import HistoryStatus
from ui.window.house_rules import HouseRules
from ui.window.menus import build_menus
from ui.window.palette import Palette, command_finds
from ui.window.preferences import Preferences
from ui.window.scene_bar import SceneBar
from ui.window.scene_commands import SceneCommands
from ui.window.stage import Stage
from ui.workshop.editor import SystemEditor
from ui.workshop.lab import LabPage
from vtt.campaign import Campaign


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(
        self, campaign: Campaign, preferences: Preferences, file_commands: Iterable[Command]
    ) -> None:
        super().__init__()
        self._preferences = preferences
        self.setWindowTitle(f"{campaign.settings.name} · Lantern Table".replace("[*]", "[*][*]"))
        self.table = table = Table(campaign, self)
        self.focus = focus = Focus(table)
        self.commands = commands = Commands(self)
        commands.add(*file_commands, *self._own_commands())
        self.history = HistoryStatus(table, focus, commands)

        art = MapArt(campaign.pictures.read_apart, self)
        self.canvas = canvas = GmCanvas(table, focus, art)
        SightCommands(table, focus, canvas, commands)
        self.toolbox = Toolbox(table, focus, canvas, commands)
        self.stage = Stage(table, focus, canvas, self.toolbox.options)
        melee = campaign.game.system.turns.exchange
        commands.add(
            Command(
                "exchange",
                "Melee exchange…",
                self.stage.exchange.open,
                ("Q",),
                enabled=lambda: melee and focus.fight,
            )
        )
        self.importer = Importer(table, focus, canvas, commands)
        SceneCommands(table, focus, canvas, commands)
        for part in (TokenCommands, HordeCommands, Clipboard, Exporter):
            part(table, focus, canvas, commands)
        map_menus = MapMenus(table, focus, canvas, commands)
        scenes = partial(self._open, SceneList, table, focus, art)
        commands.add(Command("scenes", "All scenes…", scenes, ("Ctrl+E",), "view-grid-outline"))
        self.initiative = InitiativePane(table, focus, commands)
        self.projector = projector = Projector(table, focus, canvas, preferences, self)
        self.steering = steering = ProjectorCommands(
            table, focus, canvas, commands, projector, self
        )
        arrivals = Arrivals(table, focus, canvas)
        arrivals.imports_wanted.connect(self.importer.import_files)
        arrivals.handout_wanted.connect(partial(steering.add_picture, use="exhibit"))
        self.frame_handle = FrameHandle(table, projector, canvas)
        self.preview = Preview(projector, commands, steering.overlays)
        self.stage.float_in_corner(self.preview)
        self.scene_bar = SceneBar(table, focus, commands, projector)
        self.log = LogPane(table, focus, commands)
        self.welcome = Greeting(table, commands)
        self.grid_check = GridCheck(table, focus, canvas, commands)
        middle = column(self.scene_bar, self.welcome, self.grid_check, self.stage, spacing=0)
        middle.setStretchFactor(self.stage, 1)
        self.toolbox.setContentsMargins(0, 36, 0, 0)
        self.setCentralWidget(framed(row(self.toolbox, middle, spacing=0)))

        self.library = LibraryPane(table, focus, commands)
        self.cast = Pane("Initiative, library and notes")
        self.cast.add_page("Initiative", self.initiative)
        self.cast.add_page("Library", self.library)
        self.sheet = SheetPane(table, focus)
        self.tray = DiceTray(table, focus, commands)
        self.notes = NotesPane(table, focus, canvas, commands)
        self.tables = TablesPane(table, focus, canvas, commands)
        for pane, title, page in (
            (self.cast, "Notes", self.notes),
            (self.tray, "Tables", self.tables),
        ):
            pane.add_page(title, page)
            page.wanted.connect(partial(pane.reveal, page))
        self.notes.page.show_wanted.connect(steering.show_note)
        map_menus.pin_wanted.connect(self.notes.pin_new)
        self._panes = self.cast, self.log, self.sheet, self.tray

        self.menus = build_menus(self.menuBar(), commands)
        self.menus["View"].addActions([pane.toggleViewAction() for pane in self._panes])
        for menu, before in ((steering.overlays, "send_view"), (steering.pictures, "handout")):
            self.menus["Players"].insertMenu(commands[before], menu)
        self._finder = commands.button("palette", "Ctrl+K  find anything", "flat")
        self.menuBar().setCornerWidget(self._finder)
        self.hint = Label(canvas.tool.hint, "muted")
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(8, 0, 8, 0)
        self.statusBar().addWidget(growing(self.hint), 1)
        self.statusBar().addPermanentWidget(self.history)

        art.started.connect(table.started)
        art.started.connect(commands.refresh)
        self.stage.progress.cancelled.connect(commands.refresh)
        art.failed.connect(table.refused)
        canvas.tool_changed.connect(lambda: self.hint.setText(canvas.tool.hint))
        self.library.place_wanted.connect(lambda who: self.library.place(who, canvas.spot()))
        canvas.drops.character_dropped.connect(
            lambda who, at: self.library.place(who, canvas.spot(at))
        )
        self.library.wanted.connect(partial(self.cast.reveal, self.library))
        self.tray.fit_wanted.connect(lambda: QTimer.singleShot(0, self, self._fit_tray))
        self.initiative.due.announced.connect(partial(self.cast.reveal, self.initiative))
        table.fight_changed.connect(self._show_fight)
        for signal in (
            table.changed,
            projector.steered,
            focus.scene_changed,
            focus.selection_changed,
            focus.character_changed,
        ):
            signal.connect(commands.refresh)
        commands.refresh()
        self._restore_layout()
        self.cast.tabs.setCurrentIndex(0 if focus.tokens else 1)
        canvas.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.sheet.commit()
        self.notes.page.commit()
        self.projector.close()
        for pump in self.findChildren(Pump):
            pump.close()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        for worker in self.findChildren(Worker):
            worker.close()
        self.canvas.keep_camera()
        self.keep_layout()
        super().closeEvent(event)
        self.closed.emit()

    def keep_layout(self) -> None:
        folded = QByteArray(b"folded" if self.tray.odds.isHidden() else b"")
        self._preferences.keep_layout(
            geometry=self.saveGeometry(), panes=self.saveState(), chart=folded
        )

    def _own_commands(self) -> list[Command]:
        return [
            Command("house_rules", "House rules…", partial(self._open, HouseRules, self.table)),
            Command(
                "own_game",
                "Your own game…",
                partial(self._open, SystemEditor, self.table),
                words="system editor homebrew rules",
            ),
            Command(
                "lab",
                "Encounter lab…",
                partial(self._open, LabPage, self.table, self.focus),
                words="simulate balance deadly",
            ),
            Command("quit", "Quit", self.close, ("Ctrl+Q",)),
            Command("palette", "Find anything…", self._open_palette, ("Ctrl+K",)),
            Command(
                "party",
                "Party table",
                partial(self._open, PartyTable, self.table, self.focus),
                ("Shift+P",),
            ),
            Command("keys", "Keys", lambda: show_keys(self, self.menus), ("F1",)),
            Command("about", "About Lantern Table", partial(show_about, self)),
            Command("next_pane", "Go to the next pane", self._focus_next_pane, ("F6",)),
            Command("reset_panes", "Put the panes back", self._lay_out_panes),
        ]

    def _open(self, kind: Callable[..., QDialog], *parts: object) -> None:
        """There is one of each at most."""
        shown = (
            each for each in self.findChildren(QDialog) if type(each) is kind and each.isVisible()
        )
        dialog = next(shown, None) or kind(*parts, self)
        if not isinstance(dialog, SystemEditor | LabPage):  # what is done in those is no step
            dialog.addActions([self.commands["undo"], self.commands["redo"]])
        dialog.show()
        dialog.activateWindow()

    def _open_palette(self) -> None:
        Palette(
            self, [*command_finds(self.commands), *campaign_finds(self.table.campaign, self.focus)]
        )

    def _show_fight(self, fight_ids: set[int]) -> None:
        if self.focus.fight and self.focus.fight.id in fight_ids:
            self.cast.tabs.setCurrentIndex(0)

    def _restore_layout(self) -> None:
        if not self.restoreGeometry(self._preferences.layout("geometry")):
            self.resize(self.screen().availableSize())
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.tray.odds.setHidden(not self._preferences.layout("chart").isEmpty())
        self._lay_out_panes()
        self.restoreState(self._preferences.layout("panes"))

    def _lay_out_panes(self) -> None:
        left, right = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
        for pane, area in zip(self._panes, (left, left, right, right), strict=True):
            if pane.isFloating():
                pane.setFloating(False)
            self.addDockWidget(area, pane)
            pane.show()
        self.resizeDocks([self.cast, self.sheet], [244, 330], Qt.Orientation.Horizontal)
        self.resizeDocks(
            [self.cast, self.log],
            [self.height() // 2 + 10, self.height() // 2 - 60],
            Qt.Orientation.Vertical,
        )
        self._fit_tray()

    def _fit_tray(self) -> None:
        tray = self.tray.minimumSizeHint().height() + (
            0 if self.tray.odds.isHidden() else max(70, self.height() // 9 - 15)
        )
        self.resizeDocks(
            [self.sheet, self.tray], [self.height() - 52 - tray, tray], Qt.Orientation.Vertical
        )

    def _focus_next_pane(self) -> None:
        notes = self.notes
        pages = self.library.shelf, self.initiative.order, notes.shelf, notes.page.name
        page = next((each for each in pages if each.isVisible()), self.cast.tabs)
        stops: list[tuple[QWidget, QWidget]] = [
            (self.stage, self.canvas),
            (self.cast, page),
            (self.log, self.log.view),
            (self.sheet, self.sheet.header.name),
            (self.tray, self.tray.entry),
            (self.tray, self.tables.shelf),
        ]
        stops = [stop for stop in stops if stop[1].isVisible()]
        now = QApplication.focusWidget()
        place = next((i for i, (pane, _) in enumerate(stops) if now and pane.isAncestorOf(now)), -1)
        target = stops[(place + 1) % len(stops)][1]
        target.activateWindow()
        target.setFocus(Qt.FocusReason.TabFocusReason)
