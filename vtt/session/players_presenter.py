"""Decides all that the players are shown. A window only draws the view that it is given here."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import msgspec

from rules.actions.waiting import Waiting
from rules.errors import Refusal
from vtt.campaign.audience import Audience
from vtt.campaign.campaign import Campaign
from vtt.drawables.cues import Beat
from vtt.drawables.players import Exhibit, Glide, Invitation, PlayersMark, PlayersView
from vtt.drawables.presentation import CameraMode, PresentationSettings, Shot
from vtt.drawables.values import Mark
from vtt.operations.audience import set_audience
from vtt.queries.notes import pictures_in
from vtt.records.characters import Character
from vtt.records.notes import Handout, Note
from vtt.records.scenes import Scene
from vtt.secrecy.exposure import exposed_by
from vtt.secrecy.floors import floor_to_show
from vtt.secrecy.marks import players_marks
from vtt.secrecy.prompts import PublicWaiting
from vtt.session.announcer import Announcer
from vtt.store.editing import Notice
from vtt.views.cue_sounds import dice_thrown
from vtt.views.players import PlayersViewBuilder

AudienceName = Literal["table", "devices"]  # the players' window; their phones and screens
ScreenState = Literal["closed", "test pattern", "open"]

_SETTINGS_KEY = "showing"
_PICTURES_KEPT = 12


class Followed(msgspec.Struct, frozen=True):
    """What came of a change to the campaign, besides a new view."""

    glides: Sequence[Glide] = ()  # the moves to animate
    held_back: Sequence[str] = ()  # what the picture is frozen to keep from the players
    beats: Sequence[Beat] = ()  # the effects to play
    stops_effects: bool = False  # the step that the latest ones came from has been undone
    dice: int = 0  # how many the step has thrown before the players


class Presenter:
    """The shown scene, blackout, freeze, interval, handout, marks and awaited roll.

    It also keeps `campaign.audience` true, which decides what the players explore and are told.
    """

    def __init__(
        self,
        campaign: Campaign,
        builder: PlayersViewBuilder,
        report: Callable[[Refusal], None] = lambda refusal: None,
    ) -> None:
        """`report` is told of a picture that cannot be read."""
        self._campaign = campaign
        self._builder = builder
        self._report = report
        self.settings = recall_settings(campaign)
        self.blackout = True
        self.frozen = False
        self.interval = False
        self.invitation: Invitation | None = None  # it shows over all else, even a blackout
        self._screens: dict[AudienceName, ScreenState] = {"table": "closed", "devices": "closed"}
        self._scene_view = PlayersView()  # a freeze keeps this one
        self._announcer = Announcer(campaign, builder)
        self._step_with_effects: int | None = None
        self._awaited_roll = ""
        self._marks: Sequence[Mark] = ()
        self._marks_scene_id: int | None = None
        self._own_marks: Sequence[Mark] = ()  # those that the players make
        self._holding_back = False  # frozen by us, until the picture would show nothing new
        self._next_floor: int | None = None  # where play has gone, while the picture is frozen
        self._steps_watched: set[int | None] = set()
        self._pictures: dict[str, bytes] = {}
        self._damaged: dict[str, int] = {}  # by key, the files' revision when it was found so
        self._note_audience()

    # What is shown

    @property
    def scene(self) -> Scene | None:
        return self._campaign.maybe(Scene, self.settings.scene_id)

    @property
    def has_screen(self) -> bool:
        return any(state != "closed" for state in self._screens.values())

    @property
    def is_live(self) -> bool:
        """Whether a change to the shown scene reaches a screen at once."""
        return self.has_screen and not (self.frozen or self.blackout or self.interval)

    def view_for(self, audience: AudienceName) -> PlayersView:
        """Return all that an audience is shown now. One that has no screen is given nothing."""
        if self._screens[audience] == "closed":
            return PlayersView()
        if self.blackout:
            return PlayersView(invitation=self.invitation)
        if self.interval:
            interval = self._exhibit(self.settings.interval)
            return PlayersView(interval=interval, invitation=self.invitation)
        return replace(
            self._scene_view,
            ask="" if self.frozen else self._builder.looks.spoken(self._awaited_roll),
            exhibit=self._exhibit(self.settings.exhibit),
            marks=self.marks_for(audience),
            invitation=self.invitation,
        )

    def marks_for(self, audience: AudienceName) -> tuple[PlayersMark, ...]:
        """Return only the marks of an audience's view, which change with every mouse move."""
        cover = self._scene_view.cover
        on_shown_scene = self._marks_scene_id == self.settings.scene_id
        if self._screens[audience] == "closed" or self.blackout or self.interval or not cover:
            return ()
        gms = self._marks if self.is_live and on_shown_scene else ()
        return players_marks([*gms, *self._own_marks], cover)

    # What the GM does

    def show_scene(self, scene_id: int | None) -> None:
        """Show a scene, and take away what covers it. A freeze on that same scene goes on."""
        self._next_floor = None
        if scene_id != self.settings.scene_id:
            self.frozen = False
            self.settings = _on_scene(self.settings, scene_id)
        self.blackout = False
        self.interval = False
        self.invitation = None
        self._refresh()

    def set_blackout(self, on: bool) -> None:
        self.blackout = on
        self._holding_back = False
        self._refresh()

    def set_frozen(self, on: bool) -> None:
        self.frozen = on
        self._holding_back = False
        self._refresh()

    def set_interval(self, on: bool) -> None:
        """Start or end the interval. On an open screen it takes the place of a blackout."""
        self.interval = on
        if on:
            self.blackout = not self.has_screen
        self._holding_back = False
        self._refresh()

    def change_settings(self, **changes: Any) -> None:
        """Replace those fields of the `PresentationSettings`."""
        scene_id = self.settings.scene_id
        self.settings = msgspec.structs.replace(self.settings, **changes)
        if self.settings.scene_id != scene_id:
            self._refresh()

    def select(self, character_ids: Iterable[int]) -> bool:
        """Note whom the GM has selected. Return whether another of a horde now wears the ring."""
        passed = self.scene is not None and self._builder.order.pick(self.scene.id, character_ids)
        if passed:
            self._refresh()
        return passed

    def burst(self, scene_id: int | None, character_ids: Iterable[int]) -> Beat:
        """Return the effect of damage that the GM has dealt to all in an area."""
        is_watched = self.is_live and scene_id == self.settings.scene_id
        if not is_watched or self._campaign.rolls_in_secret:
            return ()
        return self._announcer.burst(character_ids)

    def set_marks(self, scene_id: int | None, marks: Iterable[Mark]) -> None:
        """Note all the marks that the GM is making, private ones too, and on which scene."""
        self._marks_scene_id = scene_id
        self._marks = tuple(marks)

    def await_roll(self, waiting: Waiting | None) -> bool:
        """Note the question that play is waiting on. Return whether the players' prompt changed."""
        before = self._awaited_roll
        self._awaited_roll = waiting.words if isinstance(waiting, PublicWaiting) else ""
        return self._awaited_roll != before

    # What the screens and the campaign do

    def set_screen(self, audience: AudienceName, state: ScreenState) -> None:
        self._screens[audience] = state
        self._refresh()

    def set_players_marks(self, marks: Iterable[Mark]) -> None:
        """Note the marks that the players are making on their scene. A freeze lets those show."""
        self._own_marks = tuple(marks)

    def keep_frame(self, frame: Shot | None) -> None:
        """Note where the camera has come to look."""
        self.settings = msgspec.structs.replace(self.settings, frame=frame)

    def follow(self, notice: Notice) -> Followed:
        """Take in a change to the campaign, and go with the play to another floor."""
        held_back = self._hold_back(notice)
        glides: Sequence[Glide] = ()
        if latest := self._campaign.maybe(Scene, self._next_floor) or self.scene:
            floor = floor_to_show(self._campaign, latest.id, notice.changes)
            self._next_floor = None if floor == self.settings.scene_id else floor
        if self.is_live and self.scene and self._next_floor is None:
            shown = self._tokens_shown
            glides = self._builder.glides(self.scene.id, notice.changes, shown, notice.undone)
        beats = self._refresh(notice if self.is_live or notice.replayed else None)
        if beats:
            self._step_with_effects = notice.step_id
        is_taken_back = notice.replayed and notice.step_id == self._step_with_effects
        dice = dice_thrown(self._scene_view.roll, notice) if self.is_live else 0
        return Followed(glides, held_back, beats, is_taken_back, dice)

    def save(self) -> None:
        keep_settings(self._campaign, self.settings)

    @property
    def _tokens_shown(self) -> frozenset[int]:
        return frozenset(token.id for token in self._scene_view.pieces)

    def _refresh(self, notice: Notice | None = None) -> list[Beat]:
        """Bring the view up to date, and return the effects of the step that is told of."""
        if self._next_floor is not None and not self.frozen:
            self.settings = _on_scene(self.settings, self._next_floor)
            self._next_floor = None
        self._note_audience()
        if not self.has_screen or self.frozen:
            return []
        view = self._builder.view(self.settings.scene_id)
        beats = self._announcer.take_in(self.settings.scene_id, view, notice)
        self._scene_view = self._announcer.with_news(view)
        return beats

    def _hold_back(self, notice: Notice) -> list[str]:
        """Freeze if undoing or redoing unwatched work would show the players more; return what.

        Taking an ambusher off the map undoes its hiding first. Once it is gone the freeze ends.
        """
        if self.is_live and not notice.replayed:
            self._steps_watched.add(notice.step_id)
        risky = self.is_live and notice.replayed and notice.step_id not in self._steps_watched
        if not (risky or (self._holding_back and self.frozen)):
            return []
        exposed = exposed_by(self._builder.view(self.settings.scene_id), self._scene_view)
        self._holding_back = bool(exposed)
        self.frozen = self._holding_back
        return exposed

    def _note_audience(self) -> None:
        """Tell the campaign whether the players are watching, and which scene."""
        before = self._campaign.audience
        scene_id = self.scene.id if self.scene else None
        if self.is_live and "open" in self._screens.values():
            audience = Audience("watching", scene_id)
        elif not (self.has_screen or self.frozen):
            audience = Audience("absent", scene_id)
        elif before.state == "watching":
            audience = Audience("blind", scene_id, self._tokens_shown)
        else:
            audience = Audience("blind", scene_id, before.last_shown)
        set_audience(self._campaign, audience)

    def _exhibit(self, record_id: int | None) -> Exhibit | None:
        """Return a handout, a note, or a character's portrait, as it is put before the players."""
        campaign = self._campaign
        if character := campaign.maybe(Character, record_id):
            key = character.whole_picture
            whole = self._read_picture(key) if key else b""
            return (
                Exhibit(whole, caption=self._builder.looks.look(character.id).name)
                if whole
                else None
            )
        if campaign.maybe(Note, record_id):
            words = self.settings.words
            keys = pictures_in(campaign, words)
            pictures = tuple((name, self._read_picture(key)) for name, key in keys.items())
            return Exhibit(b"", words=words, pictures=pictures, page=self.settings.page)
        handout = campaign.maybe(Handout, record_id)
        picture = self._read_picture(handout.picture) if handout else b""
        return Exhibit(picture) if picture else None

    def _read_picture(self, key: str) -> bytes:
        """Return a stored picture, or no bytes if it is damaged. The latest few are kept."""
        files = self._campaign.files
        if key not in self._pictures and self._damaged.get(key) != files.revision:
            if len(self._pictures) >= _PICTURES_KEPT:
                del self._pictures[next(iter(self._pictures))]
            try:
                self._pictures[key] = files.read(key)
            except Refusal as refusal:
                is_news = key not in self._damaged
                self._damaged[key] = files.revision
                if is_news:
                    self._report(refusal)
        return self._pictures.get(key, b"")


def _on_scene(settings: PresentationSettings, scene_id: int | None) -> PresentationSettings:
    """Return the settings for another scene. A frame that the GM set stays with its own scene."""
    frames = dict(settings.held_frames)
    by_gm = settings.camera == "held" or settings.locked
    if by_gm and settings.frame and settings.scene_id is not None:
        frames[settings.scene_id] = settings.frame
    frame = None if scene_id is None else frames.pop(scene_id, None)
    camera: CameraMode = "action" if settings.camera == "held" else settings.camera
    if frame and not settings.locked:
        camera = "held"
    return msgspec.structs.replace(
        settings, scene_id=scene_id, frame=frame, camera=camera, held_frames=frames
    )


def recall_settings(campaign: Campaign) -> PresentationSettings:
    """Return how the players' window was left."""
    try:
        kept = campaign.database.recall(_SETTINGS_KEY) or {}
        return msgspec.convert(kept, PresentationSettings, str_keys=True)
    except msgspec.ValidationError:
        return PresentationSettings()


def keep_settings(campaign: Campaign, settings: PresentationSettings) -> None:
    """Store how the players' window is set, for next week. It is no undo step."""
    with suppress(Refusal):  # a read-only campaign can still be shown
        if settings != recall_settings(campaign):
            campaign.database.remember(_SETTINGS_KEY, msgspec.to_builtins(settings))
