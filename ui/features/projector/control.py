"""Joins the presenter, which decides what the players are shown, to their picture and camera."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from rules.actions.waiting import Waiting
from rules.errors import Refusal
from rules.numbers import listed
from ui.canvas.gm_canvas import GmCanvas
from ui.controls.placing import how_to_uncover
from ui.features.projector.displays import Displays
from ui.features.projector.outlets import Outlets
from ui.players import camera
from ui.players.current import CurrentPicture
from ui.players.screen import PlayersScreen
from ui.players.window import PlayersWindow
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from ui.state.players_marks import PlayersMarks
from ui.state.preferences import Preferences
from vtt.drawables.cues import CueSound
from vtt.drawables.players import Glide, Invitation
from vtt.drawables.presentation import CameraMode, PresentationSettings
from vtt.records.scenes import Scene
from vtt.session.players_presenter import Presenter
from vtt.store.editing import Notice


class Projector(QObject):
    """The table's screen: its outlets and camera, and signals for the GM's controls.

    Read what is shown from `presenter`, but change it through here, so that the picture follows.
    """

    changed = Signal()
    steered = Signal()  # a setting has changed, and not only where it looks
    devices_darkened = Signal()  # by a blackout that the GM has not asked for
    cued = Signal(str, int, float)  # a `CueSound`, how many dice, and the effects' time

    def __init__(
        self,
        live: LiveCampaign,
        presenter: Presenter,
        current: CurrentPicture,
        players_marks: PlayersMarks,
        focus: Focus,
        canvas: GmCanvas,
        preferences: Preferences,
        gm: QWidget,
    ) -> None:
        super().__init__(gm)
        self._live = live
        self._players_marks = players_marks
        self._focus = focus
        self._canvas = canvas
        self.presenter = presenter
        self.keys: list[QAction] = []  # that work in the players' window too
        self._save_timer = QTimer(self, interval=1000, singleShot=True)
        self._save_timer.timeout.connect(self._save)
        self.displays = Displays(gm, preferences, self._make_window)
        self.displays.dismissed.connect(self._darken_devices)
        self.outlets = Outlets(self.displays, canvas.backdrop.art, current)
        self.outlets.changed.connect(self._follow_outlets)
        current.replaced.connect(self._listen_to_picture)
        live.changed.connect(self._follow_campaign)
        live.awaited.connect(self._show_awaited_roll)
        focus.marks.changed.connect(self._show_marks)
        players_marks.changed.connect(self._show_marks)
        focus.scene_changed.connect(self._mirror)
        # A step may move the selection, and the presenter must hear of the step first.
        focus.selection_changed.connect(self._follow_selection, Qt.ConnectionType.QueuedConnection)
        focus.area_struck.connect(self._burst)
        focus.freeze_wanted.connect(self.toggle_freeze)
        canvas.camera_moved.connect(self._aim_if_mirroring)

    @property
    def picture(self) -> PlayersScreen | None:
        """The players' picture, while they have a window or any device watches."""
        return self.outlets.picture

    @property
    def settings(self) -> PresentationSettings:
        return self.presenter.settings

    @property
    def scene(self) -> Scene | None:
        return self.presenter.scene

    @property
    def is_live(self) -> bool:
        return self.presenter.is_live

    @property
    def on_this_scene(self) -> bool:
        """Whether the players' scene is the one that the GM has in view."""
        return self.settings.scene_id == self._focus.scene_id

    @property
    def framed(self) -> QRectF | None:
        """The part of the scene that the players see, or will when a blackout lifts."""
        picture = self.picture
        scene = self.scene
        frame = self.settings.frame
        if picture is None or scene is None or scene.stage or frame is None:
            return None
        true_cell = self.outlets.true_cell if self.settings.true_scale else 0
        ground = self._live.gm_views.ground(scene)
        to_screen = camera.to_screen(frame, ground, picture.size, true_cell)
        return to_screen.inverted()[0].mapRect(QRectF(0, 0, *picture.size.toTuple()))

    def open_dark(self, display: str = "") -> None:
        """Open the players' window behind a blackout, on that display or else the usual one.

        If their devices are watching, it shows what those do.
        """
        if not self.outlets.devices_watch:
            self._go_dark()
        self.displays.open(display)

    def open_at_start(self) -> None:
        """Open the players' window. What was shown last time comes back behind a blackout."""
        if self.scene:
            self.open_dark()
        else:
            self.show_scene()

    def show_scene(self) -> None:
        """Show the scene that the GM has in view, opening the players' window if need be."""
        self.presenter.show_scene(self._focus.scene_id)
        scene = self.scene
        if scene and self._live.gm_views.cover(scene).open_box is None:
            self._live.said.emit(how_to_uncover(scene))
        elif self.presenter.frozen:
            self._live.said.emit("The players’ picture is still frozen. F ends the freeze.")
        else:
            self._live.said.emit("")
        displays = self.displays
        is_window_wanted = displays.others or not self.outlets.devices_watch
        if is_window_wanted and not (displays.window or displays.unplugged):
            displays.open()
        self._display()
        self._mirror()

    def toggle_blackout(self) -> None:
        self._live.said.emit("")
        self.presenter.set_blackout(not self.presenter.blackout)
        self._display()

    def toggle_freeze(self) -> None:
        self._live.said.emit("")
        self.presenter.set_frozen(not self.presenter.frozen)
        self._display()

    def toggle_interval(self) -> None:
        self._live.said.emit("")
        self.presenter.set_interval(not self.presenter.interval)
        self._display()

    def start_interval(self, handout_id: int) -> None:
        """Show that handout as the interval screen."""
        self.presenter.set_interval(True)
        self.change(interval=handout_id)

    def invite(self, invitation: Invitation | None) -> None:
        self.presenter.invitation = invitation
        self._display()

    def change(self, **changes: Any) -> None:
        """Replace those fields of the `PresentationSettings`."""
        before = self.settings
        self.presenter.change_settings(**changes)
        self._display()
        if msgspec.structs.replace(before, frame=self.settings.frame) != self.settings:
            self.steered.emit()

    def aim(self, mode: CameraMode, box: QRectF | None = None, clear: bool = True) -> None:
        """Set the camera's mode, and point it at a part of the scene if one is given.

        That part is kept `clear` of the overlays, or else fills the whole picture.
        """
        if self.settings.locked:
            raise Refusal("The players’ view is locked. Players > Camera > Lock the view frees it.")
        frame = self.settings.frame
        if mode in ("action", "shown"):
            frame = None
        elif box and (picture := self.picture):
            whole = QRectF(0, 0, *picture.size.toTuple())
            frame = camera.fitted(box, picture.size, picture.free if clear else whole)
        self.change(camera=mode, frame=frame)
        if mode == "mirror" and box is None:
            self._mirror()

    def show_on_devices(self, watch: bool) -> None:
        """Note whether devices are watching. If nobody was, they start behind a blackout."""
        is_first_audience = watch and not self.presenter.has_screen
        if is_first_audience:
            self._go_dark()
        self.outlets.set_devices_watch(watch)
        if is_first_audience:
            self.devices_darkened.emit()

    def close(self) -> None:
        # The campaign may go on in another window, whose players these are not.
        self._live.changed.disconnect(self._follow_campaign)
        self._focus.selection_changed.disconnect(self._follow_selection)
        self.outlets.close()
        self._save()

    def _go_dark(self) -> None:
        """Start a blackout, with the GM's scene behind it if there was none."""
        self.presenter.set_blackout(True)
        if self.scene is None:
            self.change(scene_id=self._focus.scene_id, frame=None)

    def _darken_devices(self) -> None:
        """Black the devices out when the GM closes the window, who then expects nothing to show."""
        if self.outlets.devices_watch:
            self._go_dark()
            self._display()
            self.devices_darkened.emit()

    def _make_window(self) -> PlayersWindow:
        window = PlayersWindow(self._canvas.backdrop.art)
        # A click may leave the keyboard with that window, and a blackout must work all the same.
        window.addActions(self.keys)
        return window

    def _listen_to_picture(self) -> None:
        if picture := self.picture:
            picture.camera_moved.connect(self._follow_camera)
            picture.effects.sounded.connect(self._cue)

    def _follow_outlets(self) -> None:
        for audience, state in self.outlets.states.items():
            self.presenter.set_screen(audience, state)
        self._display()

    def _follow_campaign(self, notice: Notice) -> None:
        shown = self.settings.scene_id
        followed = self.presenter.follow(notice)
        scene = self.scene
        is_new_floor = self.picture and self.settings.scene_id != shown
        if scene and is_new_floor and self._live.gm_views.cover(scene).open_box is None:
            QTimer.singleShot(0, self, partial(self._live.said.emit, how_to_uncover(scene)))
        if followed.held_back:
            exposed = listed(list(followed.held_back[:3]))
            news = f"Frozen, or the players would see {exposed}. F shows them."
            # After the message that the undoing itself gives.
            QTimer.singleShot(0, self, partial(self._live.said.emit, news))
        self._display(followed.glides)
        if picture := self.picture:
            if followed.stops_effects:
                picture.effects.stop()
            if followed.dice:
                self._cue("dice", followed.dice)
            picture.play(followed.beats)

    def _cue(self, sound: CueSound, dice: int = 0) -> None:
        """Call for a sound, unless a test pattern hides the picture."""
        if (picture := self.picture) and self.outlets.is_seen:
            self.cued.emit(sound, dice, picture.effects.clock.now)

    def _burst(self, scene_id: int | None, character_ids: Sequence[int]) -> None:
        if picture := self.picture:
            picture.play_now(self.presenter.burst(scene_id, character_ids))

    def _follow_selection(self) -> None:
        if self.presenter.select(self._focus.selected_characters):
            self._display()

    def _follow_camera(self) -> None:
        """Take over a frame that the picture has chosen itself, as when it is resized."""
        if self.picture:
            self.presenter.keep_frame(self.picture.settings.frame)
        self.changed.emit()

    def _display(self, glides: Sequence[Glide] = ()) -> None:
        """Hand the picture the presenter's view."""
        if window := self.displays.window:
            window.allow_touch(self.settings.touch)
        if picture := self.picture:
            picture.display(self.presenter.view_for(self.outlets.audience), self.settings, glides)
            self.presenter.keep_frame(picture.settings.frame)
        self._save_timer.start()
        self.changed.emit()

    def _mirror(self) -> None:
        self._aim_if_mirroring()
        self.changed.emit()

    def _aim_if_mirroring(self) -> None:
        """Point the camera where the GM is looking, if it is set to."""
        still = self.settings.locked or self.presenter.frozen
        if self.settings.camera == "mirror" and self.on_this_scene and self.picture and not still:
            self.aim("mirror", self._canvas.in_view)

    def _show_marks(self) -> None:
        on_map = self._focus.marks.shown
        players = self._players_marks.shown
        gms = (mark for slot, mark in on_map.items() if slot not in players)
        self.presenter.set_marks(self._focus.scene_id, gms)
        self.presenter.set_players_marks(players.values())
        if picture := self.picture:
            picture.show_marks(self.presenter.marks_for(self.outlets.audience))

    def _show_awaited_roll(self, waiting: Waiting | None) -> None:
        if self.presenter.await_roll(waiting):
            self._display()

    def _save(self) -> None:
        self._save_timer.stop()
        self.presenter.save()
