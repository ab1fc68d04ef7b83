"""What the players are shown: the scene, the camera, blackout and freeze."""

from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QObject, QRectF, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from rules.actions.cup import Waiting
from rules.errors import Refusal
from rules.numbers import listed
from ui.canvas.gm_canvas import GmCanvas
from ui.controls.placing import how_to_uncover
from ui.features.projector.displays import Displays
from ui.players import camera
from ui.players.screen import PlayersScreen
from ui.players.window import PlayersWindow
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from ui.state.preferences import Preferences
from vtt.campaign.audience import Audience
from vtt.drawables.values import CameraMode, Exhibit, Glide, PlayersView
from vtt.operations.audience import set_audience
from vtt.queries.notes import pictures_in
from vtt.records import Character, Handout, Note, Scene
from vtt.secrecy.exposure import exposed_by
from vtt.secrecy.marks import for_players
from vtt.secrecy.prompts import PublicWaiting
from vtt.session.presenter import keep_showing, recall_showing
from vtt.store.editing import Notice


class Projector(QObject):
    changed = Signal()
    steered = Signal()  # a setting has changed, and not only where it looks

    def __init__(
        self,
        table: LiveCampaign,
        focus: Focus,
        canvas: GmCanvas,
        preferences: Preferences,
        gm: QWidget,
    ) -> None:
        super().__init__(gm)
        self._table = table
        self._focus = focus
        self._canvas = canvas
        self.showing = recall_showing(table.campaign)
        self.blackout = True
        self.frozen = False
        self.interval = False
        self.keys: list[QAction] = []  # that work in their window too
        self._view = PlayersView()
        self._ask = ""
        self._held = False  # frozen by us, until the picture would show nothing new
        self._steps_watched: set[int | None] = set()
        self._pictures: dict[str, bytes] = {}
        self._saving = QTimer(self, interval=1000, singleShot=True)
        self._saving.timeout.connect(self._save)
        self.displays = Displays(gm, preferences, self._make_window)
        self.displays.changed.connect(self._update)
        table.changed.connect(self._follow)
        table.awaited.connect(self._await)
        focus.marks.changed.connect(self._show_marks)
        focus.scene_changed.connect(self._mirror)
        focus.freeze_wanted.connect(partial(self.toggle, "frozen"))
        canvas.camera_moved.connect(self._mirror)
        self._note_audience()

    @property
    def picture(self) -> PlayersScreen | None:
        return self.displays.window.picture if self.displays.window else None

    @property
    def scene(self) -> Scene | None:
        return self._table.campaign.maybe(Scene, self.showing.scene_id)

    @property
    def status(self) -> str:
        if self.picture is None:
            return (
                "Players: unplugged" if self.displays.unplugged else "Players: frozen" * self.frozen
            )
        states = {
            "test pattern": self.displays.pattern,
            "blackout": self.blackout,
            "interval": self.interval,
            "a handout": self.picture.view.exhibit,
        }
        shown = next((name for name, so in states.items() if so), "")
        shown = shown or (self.scene.name if self.scene else "nothing")
        return f"Players: {shown}{', frozen' * (self.frozen and not self.blackout)}"

    @property
    def live(self) -> bool:
        return self.picture is not None and not (self.frozen or self.blackout or self.interval)

    @property
    def framed(self) -> QRectF | None:
        """What of the scene they see, or will when a blackout lifts."""
        picture = self.picture
        scene = self.scene
        frame = self.showing.frame
        if picture is None or scene is None or frame is None:
            return None
        cell = self.displays.lens.cell * self.showing.true_scale
        to_screen = camera.to_screen(frame, self._table.viewer.ground(scene), picture.size, cell)
        return to_screen.inverted()[0].mapRect(QRectF(0, 0, *picture.size.toTuple()))

    @property
    def on_this_scene(self) -> bool:
        return self.showing.scene_id == self._focus.scene_id

    def open_dark(self, display: str = "") -> None:
        self.blackout = True
        if self.scene is None:
            self.change(scene_id=self._focus.scene_id, frame=None)
        self.displays.open(display)

    def open_at_start(self) -> None:
        """What was shown last time comes back behind a blackout."""
        (self.open_dark if self.scene else self.show_scene)()

    def show_scene(self) -> None:
        """Show the scene that the GM has in view. A freeze on that same scene goes on."""
        self.frozen = self.frozen and self.on_this_scene
        if not self.on_this_scene:
            mode = self.showing.camera
            self.showing = msgspec.structs.replace(
                self.showing,
                scene_id=self._focus.scene_id,
                frame=None,
                camera="shown" if mode == "held" else mode,
            )
        news = "The players’ picture is still frozen. F ends the freeze." if self.frozen else ""
        scene = self._focus.scene
        covered = scene and self._table.viewer.cover(scene).open_box is None
        self._table.said.emit(how_to_uncover(scene) if scene and covered else news)
        self.blackout = self.interval = False
        if self.picture is None and not self.displays.unplugged:
            self.displays.open()
        self._update()
        self._mirror()

    def toggle(self, state: str) -> None:
        setattr(self, state, not getattr(self, state))
        self._held = False
        self._table.said.emit("")
        self._update()

    def change(self, **changes: Any) -> None:
        was = self.showing
        self.showing = msgspec.structs.replace(self.showing, **changes)
        self._note_audience()
        self._display()
        if msgspec.structs.replace(was, frame=self.showing.frame) != self.showing:
            self.steered.emit()

    def aim(self, mode: CameraMode, box: QRectF | None = None) -> None:
        """With a box, it looks at that."""
        if self.showing.locked:
            raise Refusal("The players’ view is locked. Players > Lock the view frees it.")
        frame = (
            camera.frame_of(box, self.picture.size) if box and self.picture else self.showing.frame
        )
        self.change(camera=mode, frame=None if mode == "shown" else frame)
        if mode == "mirror" and box is None:
            self._mirror()

    def close(self) -> None:
        # The campaign may go on in another window, whose players these are not.
        self.displays.changed.disconnect(self._update)
        self.displays.close()
        self._save()

    def _make_window(self) -> PlayersWindow:
        window = PlayersWindow(self._canvas.backdrop.art)
        # A click may leave the keyboard with that window, and a blackout must work all the same.
        window.addActions(self.keys)
        window.picture.camera_moved.connect(self._camera_moved)
        return window

    def _follow(self, notice: Notice) -> None:
        self._hold_back(notice)
        if self.picture and self.scene and not self.frozen:
            seen = {piece.id for piece in self._view.pieces}
            self._update(self._table.teller.glides(self.scene.id, notice.changes, seen))
        else:
            self._update()

    def _hold_back(self, notice: Notice) -> None:
        """Freeze if undoing or redoing work that they did not watch would show them more.

        Taking an ambusher off the map undoes its hiding first. Once it is gone the freeze ends.
        """
        if self.live and not notice.replayed:
            self._steps_watched.add(notice.step_id)
        risky = self.live and notice.replayed and notice.step_id not in self._steps_watched
        if risky or (self._held and self.frozen):
            exposed = exposed_by(self._table.teller.view(self.showing.scene_id), self._view)
            self.frozen = self._held = bool(exposed)
            if exposed:
                news = f"Frozen, or the players would see {listed(exposed[:3])}. F shows them."
                # After the message that the undoing itself gives.
                QTimer.singleShot(0, self, partial(self._table.said.emit, news))

    def _update(self, glides: list[Glide] | None = None) -> None:
        self._note_audience()
        if self.picture and not self.frozen:
            self._view = self._table.teller.view(self.showing.scene_id)
        self._display(glides or [])

    def _note_audience(self) -> None:
        campaign = self._table.campaign
        scene_id = self.scene.id if self.scene else None
        if self.live and not self.displays.pattern:
            audience = Audience("watching", scene_id)
        elif self.picture is None and not self.frozen:
            audience = Audience("absent", scene_id)
        elif campaign.audience.state == "watching":
            audience = Audience("blind", scene_id, frozenset(p.id for p in self._view.pieces))
        else:
            audience = Audience("blind", scene_id, campaign.audience.last_shown)
        set_audience(campaign, audience)

    def _display(self, glides: list[Glide] | None = None) -> None:
        if picture := self.picture:
            interval = self._exhibit(self.showing.interval) if self.interval else None
            if self.blackout or self.interval:
                picture.display(
                    PlayersView(interval=None if self.blackout else interval), self.showing
                )
            else:
                ask = "" if self.frozen else self._ask
                view = replace(self._view, ask=ask, exhibit=self._exhibit(self.showing.exhibit))
                picture.display(view, self.showing, glides or ())
                self.showing = picture.showing
            self._show_marks()
        self._saving.start()
        self.changed.emit()

    def _exhibit(self, record_id: int | None) -> Exhibit | None:
        """A handout, a note, or a character's portrait."""
        campaign = self._table.campaign
        if campaign.maybe(Character, record_id) and record_id is not None:
            look = self._table.teller.look(record_id)
            return Exhibit(look.portrait, look.name) if look.portrait else None
        if campaign.maybe(Note, record_id):
            keys = pictures_in(campaign, words := self.showing.words).items()
            return Exhibit(b"", "", words, tuple((name, self._read(key)) for name, key in keys))
        handout = campaign.maybe(Handout, record_id)
        return Exhibit(data) if handout and (data := self._read(handout.picture)) else None

    def _read(self, key: str) -> bytes:
        if key not in self._pictures:
            read = self._table.do(lambda campaign: campaign.pictures.read(key))
            self._pictures = dict([*self._pictures.items(), (key, read or b"")][-12:])
        return self._pictures[key]

    def _camera_moved(self) -> None:
        """As when its window is resized."""
        if self.picture:
            self.showing = self.picture.showing
        self.changed.emit()

    def _mirror(self) -> None:
        still = self.showing.locked or self.frozen
        if self.showing.camera == "mirror" and self.on_this_scene and self.picture and not still:
            self.aim("mirror", self._canvas.in_view)
        self.changed.emit()

    def _show_marks(self) -> None:
        if picture := self.picture:
            live = self.on_this_scene and self.live
            cover = self._view.cover
            marks = (each for each in self._focus.marks.shown.values() if each.public)
            picture.show_marks([for_players(each, cover) for each in marks if live and cover])

    def _await(self, waiting: Waiting | None) -> None:
        ask = waiting.words if isinstance(waiting, PublicWaiting) else ""
        if ask != self._ask:
            self._ask = ask
            self._display()

    def _save(self) -> None:
        self._saving.stop()
        keep_showing(self._table.campaign, self.showing)
