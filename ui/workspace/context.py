"""All that a feature may use and add to. Each `ui/features/*/install.py` is given one of these."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.kit.commands import Commands
from ui.players.current import CurrentPicture
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from ui.state.preferences import Preferences
from ui.workspace.docks import Docks
from ui.workspace.map_area import MapArea
from ui.workspace.map_overlays import MapOverlays
from ui.workspace.pending_edits import PendingEdits
from ui.workspace.players_hands import PlayersHands
from vtt.records.notes import Note
from vtt.session.players_presenter import Presenter

D = TypeVar("D", bound=QDialog)


class Requests(QObject):
    """What one feature asks of another, without knowing which one answers."""

    show_picture = Signal(Path)  # to the players, as a handout
    show_note = Signal(Note)  # to the players, without its secrets
    # Add to this `QMenu` a way to send this handout, note or portrait to each player's phone.
    offer_sending = Signal(object, object)
    open_campaign = Signal(Path)  # in place of this one
    pin_new_note = Signal(object)  # at this point of the scene in view
    add_trap = Signal(object)  # likewise
    place_sound = Signal(int, int, object)  # a scene's id, a sound's, and a point of that scene
    # Stat blocks, and the position in the map's viewport to put them at, or None.
    paste_text = Signal(str, object)
    import_files = Signal(list)  # paths of files and folders
    open_players_window = Signal()  # as at the start of a game night
    share = Signal(str, int)  # with the players' devices, at this address and port
    invite = Signal(object)  # show this `Invitation` to the players, or with None put it away
    show_on_devices = Signal(bool)  # whether any of the players' devices is watching
    # Screens on the network want the players' picture at this `QSize`. With None, none does.
    fit_to_screens = Signal(object)


class WindowEvents(QObject):
    """The moments in a window's life at which a feature may have something to do."""

    closing = Signal()  # pending edits have been saved, and the campaign is still open
    presented = Signal()  # what the players are shown may differ
    shared = Signal(str)  # devices can join at this address
    not_shared = Signal(str)  # why sharing has not started, or has stopped by itself
    phones_changed = Signal(bool)  # whether any hero has one
    imported = Signal(list)  # the `ImportResult` of each file, once all that were queued are in
    # The players' screen calls for a `CueSound`, with so many dice, at this time on its clock.
    cued = Signal(str, int, float)
    # Each of these carries the window that came before this one.
    replacing = Signal(QWidget)  # that window is about to close
    rebuilt = Signal(QWidget)  # it had this same campaign under other rules, and has closed


@dataclass(frozen=True)
class FeatureContext:
    """One window on one campaign, as its features see it."""

    window: QWidget  # a parent for dialogs, and for objects that must live as long as it does
    live: LiveCampaign
    presenter: Presenter  # to read; only the projector changes it
    focus: Focus
    canvas: GmCanvas
    preferences: Preferences
    commands: Commands
    docks: Docks
    map_area: MapArea
    overlays: MapOverlays
    pending_edits: PendingEdits
    hands: PlayersHands
    requests: Requests
    events: WindowEvents
    current_picture: CurrentPicture = field(default_factory=CurrentPicture)  # set by the projector
    # Steps that wait until every feature is in, as when they need a later one's command.
    after_install: list[Callable[[], object]] = field(default_factory=list)

    def show_dialog(self, kind: type[D], make: Callable[[], D], undoable: bool = True) -> None:
        """Bring the open dialog of this kind forward, or make one if there is none.

        The campaign's undo and redo keys work in an undoable one.
        """
        showing = (each for each in self.window.findChildren(kind) if each.isVisible())
        dialog = next(showing, None) or make()
        if undoable:
            dialog.addActions([self.commands["undo"], self.commands["redo"]])
        dialog.show()
        dialog.activateWindow()
