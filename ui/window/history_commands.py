"""Undo and redo, and the line in the status bar that says what they would do."""

from functools import partial

from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.widgets import Label, styled
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations.by_players import PLAYERS_STEP
from vtt.operations.whereabouts import arrival_in
from vtt.records.base import OnScene
from vtt.records.notes import Pin
from vtt.records.scenes import Scene
from vtt.store.editing import Notice
from vtt.text.key_names import native_keys


class HistoryStatus(Label):
    """The status bar's word on saving and on what undo would take back. It adds both commands."""

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands) -> None:
        super().__init__(role="muted")
        self._live = live
        self._focus = focus
        self._troubled = False
        self.setMaximumWidth(420)
        self._refresh()
        commands.add(
            Command(
                "undo",
                "Undo",
                partial(self._undo_or_redo, back=True),
                ("Ctrl+Z",),
                enabled=lambda: self._step_to_undo,
                menu=menus.EDIT_HISTORY.at(1),
            ),
            Command(
                "redo",
                "Redo",
                partial(self._undo_or_redo, back=False),
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                enabled=lambda: self._step_to_redo,
                menu=menus.EDIT_HISTORY.at(2),
            ),
        )
        live.changing.connect(self._refresh)

    def _refresh(self) -> None:
        history = self._live.campaign.history
        self._step_to_undo = history.next(undone=False)
        self._step_to_redo = history.next(undone=True)
        saved = (
            f"Saved · {native_keys('Ctrl+Z')} undoes “{self._step_to_undo.label}”"
            if self._step_to_undo
            else "Saved"
        )
        self.setText("Cannot save" if self._troubled else saved)
        usual = "accent" if self._is_players_step_next else "muted"
        styled(self, "problem" if self._troubled else usual)

    @property
    def _is_players_step_next(self) -> bool:
        return self._step_to_undo is not None and self._step_to_undo.kind == PLAYERS_STEP

    def show_trouble(self, troubled: bool) -> None:
        """Show that changes cannot be saved, or that they can again."""
        self._troubled = troubled
        self._refresh()

    def _undo_or_redo(self, back: bool) -> None:
        is_players = back and self._is_players_step_next
        notice = self._live.do(Campaign.undo if back else Campaign.redo)
        if notice is None:
            return
        words = f"{'Undid' if back else 'Redid'} “{notice.label}”"
        if is_players:  # it may have slipped in after the step that the GM meant
            way_back = native_keys("Ctrl+Shift+Z puts it back.")
            self._live.refused.emit(f"{words}\nThat was a player’s step. {way_back}")
        else:
            self._live.said.emit(words)
        self._show_changed_scene(notice)

    def _show_changed_scene(self, notice: Notice) -> None:
        """Go to the scene that an undo or redo changed, where it would otherwise go unseen.

        Turns and pins alone do not take the GM away from the scene in view.
        """
        touched = {scene.id for scene in notice.touched(Scene)}
        for record in (change.record for change in notice.changes):
            if isinstance(record, OnScene) and not isinstance(record, Pin):
                touched.add(record.scene_id)
        arrived = [each for each in map(arrival_in, notice.changes) if each]
        touched = {each.scene_id for each in arrived} or touched
        present = [each for each in touched if self._live.campaign.maybe(Scene, each)]
        if present and self._focus.scene_id not in present:
            self._focus.show_scene(present[0])
