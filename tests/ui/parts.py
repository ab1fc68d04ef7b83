"""Short names by which tests reach the parts of the GM's window, as `window.tray`.

The window itself does not know its features' parts, so each is looked up among its children.
"""

from ui.features.actions.card import ActionCard
from ui.features.actions.exchange import ExchangeGrid
from ui.features.dice.tray import DiceTray
from ui.features.greeting.bar import Greeting
from ui.features.imports.importing import Importer
from ui.features.initiative.pane import InitiativePane
from ui.features.library.pane import LibraryPane
from ui.features.log.pane import LogPane
from ui.features.notes.notes_pane import NotesPane
from ui.features.notes.tables_pane import TablesPane
from ui.features.projector.control import Projector
from ui.features.projector.frame_handle import FrameHandle
from ui.features.projector.handouts import Handouts
from ui.features.projector.header_controls import HeaderControls
from ui.features.scenes.grid_check import GridCheck
from ui.features.scenes.scene_tabs import SceneTabs
from ui.features.sheet.pane import SheetPane
from ui.features.sound.table_sound import TableSound
from ui.features.sound.waiting_page import WaitingPage
from ui.features.tools.toolbox import Toolbox
from ui.kit.widgets import Label
from ui.window.alerts import AlertBar
from ui.window.history_commands import HistoryStatus
from ui.window.main_window import MainWindow
from ui.workspace.map_overlays import MapOverlays


def child(kind):
    return lambda parent: parent.findChild(kind)


PARTS = {
    MainWindow: {
        "cast": lambda window: window.context.docks.panes[0],
        "exhibits": child(Handouts),
        "frame_handle": lambda window: next(
            each for each in window.canvas.over_tools if isinstance(each, FrameHandle)
        ),
        "grid_check": child(GridCheck),
        "hint": lambda window: window.statusBar().findChild(Label),
        "history": child(HistoryStatus),
        "importer": child(Importer),
        "initiative": child(InitiativePane),
        "library": child(LibraryPane),
        "log": child(LogPane),
        "notes": child(NotesPane),
        "players_controls": child(HeaderControls),
        "projector": child(Projector),
        "rules_off": lambda window: next(
            each for each in window.findChildren(AlertBar) if each is not window.alerts
        ),
        "scene_tabs": child(SceneTabs),
        "sheet": child(SheetPane),
        "sound": child(TableSound),
        "sound_page": lambda window: window.findChild(WaitingPage).page,
        "stage": lambda window: window.context.overlays,
        "tables": child(TablesPane),
        "toolbox": child(Toolbox),
        "tray": child(DiceTray),
        "welcome": child(Greeting),
    },
    MapOverlays: {"card": child(ActionCard), "exchange": child(ExchangeGrid)},
}


def name_parts():
    """Make each name a property, in the tests' process only. mypy keeps the source off them."""
    for owner, finders in PARTS.items():
        for name, find in finders.items():
            setattr(owner, name, property(find))
