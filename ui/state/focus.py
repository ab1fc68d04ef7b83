"""What the GM is looking at and pointing at. Panes meet here, and never talk to each other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from rules.errors import Refusal
from ui.state.live_campaign import LiveCampaign
from ui.state.marks import Marks
from vtt.queries.acting import acting_member
from vtt.records.base import Record
from vtt.records.characters import Character, Fight, Token
from vtt.records.scenes import Scene, Stage
from vtt.store.editing import Notice


@dataclass(frozen=True)
class Aim:
    """An action being set up. Without an action, the card picks the likely one."""

    actor: int
    target: int | None = None
    action: str | None = None
    params: tuple[tuple[str, object], ...] = ()
    also: tuple[int, ...] = ()  # further targets


class Focus(QObject):
    """The scene in view, the selected tokens, the open sheet, and the action being set up."""

    scene_changed = Signal()
    selection_changed = Signal()
    character_changed = Signal()
    aim_changed = Signal()
    blast_changed = Signal()
    area_struck = Signal(object, object)  # typed damage: the scene's id, and those of its victims
    sheet_wanted = Signal(bool)  # whether to start on its name
    map_wanted = Signal()  # the keyboard goes back to the map
    token_wanted = Signal(int)  # bring it into view
    token_menu_wanted = Signal(int)
    cutouts_wanted = Signal(list)  # select the pictures with these ids
    floor_menu_wanted = Signal()
    freeze_wanted = Signal()  # an edit is about to show the players too much of this scene
    record_wanted = Signal(object)  # a note or a table

    def __init__(self, live: LiveCampaign) -> None:
        super().__init__(live)
        self._live = live
        self._campaign = live.campaign
        scene = self._campaign.current_scene()
        self.scene_id = scene.id if scene else None
        self.selected: tuple[int, ...] = ()  # tokens
        self.character_id: int | None = None  # whose sheet is open
        self.aim: Aim | None = None
        self.blast_radius = 0.0  # in cells, of the action that is aimed
        # While the action that is aimed has several blows:
        self.give_blow: Callable[[int], None] | None = None  # is told whose token is clicked
        self.struck: tuple[int, ...] = ()  # those who have one
        self.in_reach: tuple[int, ...] = ()  # those who could be given one
        self.marks = Marks(self)
        self.is_player_acting = False  # what changes meanwhile is not the GM's doing
        live.changing.connect(self._drop_what_is_gone)
        live.changed.connect(lambda: self._follow_turn(to_any_floor=True))
        self._turn: tuple[int | None, ...] | None = None
        self._played: list[int] = []  # of those who share the turn, the one selected last
        self._follow_turn(to_any_floor=False)

    @property
    def scene(self) -> Scene | None:
        return self._campaign.maybe(Scene, self.scene_id)

    @property
    def stage(self) -> Stage | None:
        return self.scene.stage if self.scene else None

    @property
    def map(self) -> Scene | None:
        """The scene in view, unless it is a stage, which has no grid, walls, light or fog."""
        return None if self.stage else self.scene

    @property
    def fight(self) -> Fight | None:
        return self._campaign.fight(self.scene_id)

    @property
    def tokens(self) -> tuple[Token, ...]:
        return () if self.scene_id is None else self._campaign.tokens(self.scene_id)

    @property
    def selected_tokens(self) -> list[Token]:
        return [self._campaign.get(Token, token_id) for token_id in self.selected]

    @property
    def selected_characters(self) -> list[int]:
        return [token.character_id for token in self.selected_tokens]

    @property
    def acting(self) -> int | None:
        """The character whose turn it is in this scene's fight. Of several, one who is here."""
        slot = self.fight.turns.current if self.fight else None
        members = slot.members if slot else ()
        present = [each for each in members if self._campaign.maybe(Character, each)]
        present.sort(key=lambda each: self.token_of(each) is None)
        picked = [*self.selected_characters, *self._played]
        return acting_member(present, self._campaign.sheet, picked)

    @contextmanager
    def player_acting(self) -> Iterator[None]:
        """Leave the keyboard where the GM has it meanwhile, unless that widget is put away.

        It then goes to the map, or stays in a prompt that has gone on to its next question.
        """
        typing_in = QApplication.focusWidget()
        prompt = self._prompt_with_keyboard()
        was_acting = self.is_player_acting
        self.is_player_acting = True
        try:
            yield
        finally:
            self.is_player_acting = was_acting
            is_put_away = typing_in and not (isValid(typing_in) and typing_in.isVisible())
            if is_put_away and not (prompt and prompt is self._prompt_with_keyboard()):
                self.map_wanted.emit()

    def _prompt_with_keyboard(self) -> QWidget | None:
        widget = QApplication.focusWidget()
        while widget and widget not in self._live.open_prompts:
            widget = widget.parentWidget()
        return widget

    def token_of(self, character_id: int | None) -> Token | None:
        return (
            None if self.scene_id is None else self._campaign.token_of(character_id, self.scene_id)
        )

    def show_blast(self, radius: float) -> None:
        """Have the map show how far the action that is aimed strikes round its target."""
        if radius != self.blast_radius:
            self.blast_radius = radius
            self.blast_changed.emit()

    def await_targets(
        self,
        give: Callable[[int], None] | None,
        struck: tuple[int, ...] = (),
        in_reach: tuple[int, ...] = (),
    ) -> None:
        """Have a click on a token call `give`, and the map mark those who are `struck` so far."""
        self.give_blow = give
        self.in_reach = in_reach
        if struck != self.struck:
            self.struck = struck
            self.blast_changed.emit()

    def show_scene(self, scene_id: int | None) -> None:
        """Bring a scene into the GM's view, with nothing selected."""
        if scene_id == self.scene_id:
            return
        if scene_id is not None:
            with suppress(Refusal):  # a read-only campaign can still be looked through
                self._campaign.look_at(scene_id)
        self.marks.clear()
        self.scene_id = scene_id
        self.selected = ()
        self.aim = None
        for signal in (self.scene_changed, self.selection_changed, self.aim_changed):
            signal.emit()
        self._follow_turn(to_any_floor=False)

    def select(self, token_ids: Iterable[int]) -> None:
        """Select these tokens, and open the sheet of the last."""
        chosen = tuple(dict.fromkeys(token_ids))
        if chosen != self.selected:
            self.selected = chosen
            self._note_played()
            self.selection_changed.emit()
        if chosen:
            self._open_sheet(self.selected_characters[-1])

    def select_character(self, character_id: int) -> None:
        """Open a character's sheet, and select its token if it has one here."""
        token = self.token_of(character_id)
        self.select([token.id] if token else [])
        self._open_sheet(character_id)

    def go_to(self, character_id: int) -> None:
        """Select a character and bring its token into view. That may be on another floor.

        A copy is sought on any scene.
        """
        self.show_scene(self._campaign.floor_of(character_id, self.scene_id))
        if self._campaign.get(Character, character_id).role == "copy":
            self.show_scene(self._campaign.find(Token, character_id=character_id)[0].scene_id)
        self.select_character(character_id)
        for token_id in self.selected:
            self.token_wanted.emit(token_id)

    def open(self, record: Record) -> None:
        """Show a scene, a character, a note or a table."""
        if isinstance(record, Scene):
            self.show_scene(record.id)
        elif isinstance(record, Character):
            self.go_to(record.id)
        else:
            self.record_wanted.emit(record)

    def actor_against(self, target: int) -> int:
        """Return the one selected character, unless it is the target; else whoever is acting."""
        chosen = self.selected_characters
        return chosen[0] if len(chosen) == 1 and chosen != [target] else self.acting or target

    def aim_at(self, actor: int, target: int) -> None:
        """Aim at a target, with the action and weapon whose card is waiting for one, if any."""
        if self.aim and (self.aim.actor, self.aim.target) == (actor, None) and self._needs_target():
            self.take_aim(replace(self.aim, target=target))
        else:
            self.take_aim(Aim(actor, target))

    def _needs_target(self) -> bool:
        action = self.aim and self._campaign.game.system.actions.get(self.aim.action or "")
        return action is not None and action.target == "required"

    def aim_at_all(self, targets: Sequence[int]) -> None:
        """Aim the one selected character at these, unless it is among them; else who is acting."""
        chosen = self.selected_characters
        alone = chosen[0] if len(chosen) == 1 else None
        actor = alone
        if alone is None or alone in targets:
            actor = self.acting or alone
        others = [each for each in targets if each != actor]
        if actor is None or not others:
            self._live.refused.emit("Select who acts first, then draw the area over the targets.")
        else:
            self.take_aim(Aim(actor, others[0], also=tuple(others[1:])))

    def take_aim(self, aim: Aim | None) -> None:
        """Start setting up an action, or with None stop."""
        if aim is not None:
            self.select_character(aim.actor)
        if aim is not None or self.aim is not None:
            self.aim = aim
            self.aim_changed.emit()

    def _note_played(self) -> None:
        """Keep the ring on a member of a horde after it is let go, as the players' screen does."""
        slot = self.fight.turns.current if self.fight else None
        members = set(slot.members if slot else ())
        selected = [each for each in self.selected_characters if each in members]
        self._played = selected[:1] or self._played

    def _open_sheet(self, character_id: int | None) -> None:
        if character_id != self.character_id:
            self.character_id = character_id
            self.character_changed.emit()

    def _drop_what_is_gone(self, notice: Notice) -> None:
        """Let go of any scene, token or character that a change has deleted or taken away."""
        gone = {change.record.id for change in notice.changes if change.after is None}
        gone |= {each.id for each in notice.touched(Token) if each.scene_id != self.scene_id}
        if not gone:
            return
        # All is put right before any signal goes out, so that no pane meets a stale id.
        signals = []
        if self.aim and gone & {self.aim.actor, self.aim.target, *self.aim.also}:
            self.aim = None
            signals.append(self.aim_changed)
        if gone & set(self.selected):
            self.selected = tuple(each for each in self.selected if each not in gone)
            signals.append(self.selection_changed)
        if self.character_id in gone:
            self.character_id = None
            signals.append(self.character_changed)
        if self.scene_id in gone:
            scene = self._campaign.current_scene()
            self.show_scene(scene.id if scene else None)
        for signal in signals:
            signal.emit()

    def _follow_turn(self, to_any_floor: bool) -> None:
        """Go to whoever is acting, when the turn has changed or they have changed floors."""
        scene = self._campaign.current_scene() if self.scene_id is None else None
        if scene:
            self.show_scene(scene.id)
        turn = None
        if fight := self.fight:
            members = fight.turns.current.members if fight.turns.current else ()
            floors = {self._campaign.floor_of(each, self.scene_id) or 0 for each in members}
            turn = fight.id, fight.turns.round, fight.turns.acting, *sorted(floors)
        if turn != self._turn:
            self._turn = turn
            self._played = []
            self.take_aim(None)
            if (acting := self.acting) is not None and (to_any_floor or self.token_of(acting)):
                self.go_to(acting)
