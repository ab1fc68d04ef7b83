"""The GM's window for one campaign. It only puts the parts together."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.landing import place_heroes
from ui.features.dice.tray import DiceTray
from ui.features.exports.exporting import Exporter
from ui.features.imports.dropped_pictures import DroppedPictures
from ui.features.imports.importing import Importer
from ui.features.initiative.pane import InitiativePane
from ui.features.lab.page import LabPage
from ui.features.library.pane import LibraryPane
from ui.features.log.pane import LogPane
from ui.features.notes.notes_pane import NotesPane
from ui.features.notes.tables_pane import TablesPane
from ui.features.projector.commands import ProjectorCommands
from ui.features.projector.control import Projector
from ui.features.projector.enemy_details import EnemyDetails
from ui.features.projector.frame_handle import FrameHandle
from ui.features.projector.handouts import Handouts
from ui.features.projector.preview import PlayersPreview
from ui.features.scenes.grid_check import GridCheck
from ui.features.scenes.scene_commands import SceneCommands
from ui.features.scenes.scene_list import SceneList
from ui.features.sheet.pane import SheetPane
from ui.features.sheet.party import PartyTable
from ui.features.tokens.clipboard import Clipboard
from ui.features.tokens.horde_commands import HordeCommands
from ui.features.tokens.map_menus import MapMenus
from ui.features.tokens.token_commands import TokenCommands
from ui.features.tools.sight_commands import SightCommands
from ui.features.tools.toolbox import Toolbox
from ui.kit.commands import Command, Commands
from ui.kit.pane import Pane
from ui.kit.pump import Pump
from ui.kit.widgets import Label, column, framed, growing, row, window_title
from ui.kit.worker import Worker
from ui.render.map_pictures import MapArt
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from ui.state.preferences import Preferences
from ui.system_editor.editor import SystemEditor
from ui.window.alerts import AlertBar
from ui.window.docks import Docks
from ui.window.greeting import Greeting
from ui.window.help import show_about, show_keys
from ui.window.history_commands import HistoryStatus
from ui.window.house_rules import HouseRules
from ui.window.map_overlays import MapOverlays
from ui.window.menus import build_menus
from ui.window.palette import Palette, command_finds
from ui.window.palette_entries import campaign_finds
from ui.window.saving import Saving
from ui.window.scene_bar import SceneBar
from ui.window.unsaved_work import UnsavedWork
from vtt.campaign.campaign import Campaign
from vtt.records import Character, Scene
from vtt.store.editing import Notice
from vtt.text.names import file_stem


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(
        self, campaign: Campaign, preferences: Preferences, file_commands: Iterable[Command]
    ) -> None:
        super().__init__()
        self._turn: object = None
        self.table = table = LiveCampaign(campaign, self)
        self.focus = focus = Focus(table)
        self.commands = commands = Commands(self)
        commands.add(*file_commands, *self._own_commands())
        self.history = HistoryStatus(table, focus, commands)

        art = MapArt(campaign.pictures.read_apart, self)
        self.canvas = canvas = GmCanvas(table, focus, art)
        SightCommands(table, focus, canvas, commands)
        self.toolbox = Toolbox(table, focus, canvas, commands)
        self.stage = MapOverlays(table, focus, canvas, self.toolbox.options)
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
        for part in (
            SceneCommands,
            TokenCommands,
            HordeCommands,
            Clipboard,
            Exporter,
            EnemyDetails,
        ):
            part(table, focus, canvas, commands)
        map_menus = MapMenus(table, focus, canvas, commands)
        scenes = partial(self._open, SceneList, table, focus, art)
        commands.add(Command("scenes", "All scenes…", scenes, ("Ctrl+E",), "view-grid-outline"))
        self.initiative = InitiativePane(table, focus, commands)
        self.projector = projector = Projector(table, focus, canvas, preferences, self)
        self.steering = steering = ProjectorCommands(table, canvas, commands, projector, self)
        self.exhibits = exhibits = Handouts(table, focus, commands, projector, self)
        arrivals = DroppedPictures(table, focus, canvas)
        arrivals.imports_wanted.connect(self.importer.import_files)
        arrivals.handout_wanted.connect(partial(exhibits.add_picture, use="exhibit"))
        self.frame_handle = FrameHandle(table, projector, canvas)
        self.preview = PlayersPreview(projector, commands, steering.overlays)
        self.stage.float_in_corner(self.preview)
        self.scene_bar = SceneBar(table, focus, commands, projector)
        self.log = LogPane(table, focus, commands)
        self.welcome = Greeting(table, commands)
        self.grid_check = GridCheck(table, focus, canvas, commands)
        self.alerts = AlertBar(commands)
        self.safekeeping = Saving(table, commands, self.alerts)
        self.rules_off = AlertBar(commands)
        if trouble := campaign.rules_trouble:
            self.rules_off.say(f"This campaign is open with its rules off. {trouble}", "own_game")
        bars = self.scene_bar, self.alerts, self.rules_off, self.welcome, self.grid_check
        middle = column(*bars, self.stage, spacing=0)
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
        self.notes.page.show_wanted.connect(exhibits.show_note)
        map_menus.pin_wanted.connect(self.notes.pin_new)
        self.unsaved = UnsavedWork(
            table, self.notes.page, self.sheet, self.safekeeping, self.alerts
        )
        self.docks = Docks(self, preferences, (self.cast, self.log, self.sheet, self.tray))

        self.menus = build_menus(self.menuBar(), commands)
        self.menus["View"].addActions([pane.toggleViewAction() for pane in self.docks.panes])
        for menu, before in ((steering.overlays, "send_view"), (exhibits.pictures, "handout")):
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
        self.library.place_wanted.connect(self._place)
        canvas.drops.character_dropped.connect(
            lambda who, at: self.library.place(who, canvas.spot(at))
        )
        self.library.wanted.connect(partial(self.cast.reveal, self.library))
        self.safekeeping.moved.connect(self._show_title)
        self.safekeeping.moved.connect(lambda: art.try_again(set(art.broken)))
        table.changing.connect(lambda notice: art.try_again(_pictures_added(notice)))
        self.unsaved.troubled.connect(self.history.show_trouble)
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
        self._show_title()
        self.docks.restore()
        self.cast.tabs.setCurrentIndex(0 if focus.tokens else 1)
        canvas.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self.unsaved.may_leave():
            event.ignore()
            return
        self.unsaved.close()
        self.safekeeping.close()
        self.projector.close()
        for pump in self.findChildren(Pump):
            pump.close()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        for worker in self.findChildren(Worker):
            worker.close()
        self.log.view.setModel(None)  # or it may yet ask the closed campaign for more
        self.canvas.keep_camera()
        self.docks.keep()
        super().closeEvent(event)
        self.closed.emit()

    def _quit(self) -> None:
        if self.unsaved.may_leave():
            self.close()

    def _show_title(self) -> None:
        """With the file's name where that is another, as a restored backup's is."""
        name = self.table.campaign.settings.name
        path = self.table.campaign.path
        file = f" · {path.name}" * (path.stem != file_stem(name))
        self.setWindowTitle(window_title(f"{name}{file} · Lantern Table"))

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
            Command("quit", "Quit", self._quit, ("Ctrl+Q",)),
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
            Command("reset_panes", "Put the panes back", lambda: self.docks.put_back()),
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

    def _place(self, character_id: int) -> None:
        """Put a character of the library on the map, when no place was pointed at."""
        character = self.table.campaign.get(Character, character_id)
        land = partial(self.library.place, character_id)
        if character.side == "party":
            place_heroes(self.canvas, self.table.campaign, character.name, land)
        else:
            land(self.canvas.spot())

    def _open_palette(self) -> None:
        Palette(
            self, [*command_finds(self.commands), *campaign_finds(self.table.campaign, self.focus)]
        )

    def _show_fight(self) -> None:
        """Not at every change: a move is one, and the GM may be reading a note."""
        fight = self.focus.fight
        if fight and (turn := (fight.id, fight.turns.round, fight.turns.acting)) != self._turn:
            self._turn = turn
            self.cast.tabs.setCurrentIndex(0)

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


def _pictures_added(notice: Notice) -> set[str]:
    """Return the pictures of the scenes that a step has made."""
    added = (change.after for change in notice.changes if change.before is None)
    return {each.picture for each in added if isinstance(each, Scene) and each.picture}
