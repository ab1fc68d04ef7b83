"""Undo and redo, and the line in the status bar that says what they would do."""

from functools import partial

from ui.kit.commands import Command, Commands
from ui.kit.widgets import Label, styled
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.records import Drawing, FogTile, Light, Scene, Token, Wall
from vtt.store.editing import Notice


class HistoryStatus(Label):
    def __init__(self, table: LiveCampaign, focus: Focus, commands: Commands) -> None:
        super().__init__(role="muted")
        self._table = table
        self._focus = focus
        self._troubled = False
        self.setMaximumWidth(420)
        self._refresh()
        commands.add(
            Command(
                "undo", "Undo", partial(self._travel, True), ("Ctrl+Z",), enabled=lambda: self._undo
            ),
            Command(
                "redo",
                "Redo",
                partial(self._travel, False),
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                enabled=lambda: self._redo,
            ),
        )
        table.changing.connect(self._refresh)

    def _refresh(self) -> None:
        history = self._table.campaign.history
        self._undo = history.next(undone=False)
        self._redo = history.next(undone=True)
        saved = f"Saved · Ctrl+Z undoes “{self._undo.label}”" if self._undo else "Saved"
        self.setText("Cannot save" if self._troubled else saved)

    def show_trouble(self, troubled: bool) -> None:
        self._troubled = troubled
        styled(self, "problem" if troubled else "muted")
        self._refresh()

    def _travel(self, back: bool) -> None:
        if notice := self._table.do(Campaign.undo if back else Campaign.redo):
            self._table.said.emit(f"{'Undid' if back else 'Redid'} “{notice.label}”")
            self._go_to(notice)

    def _go_to(self, notice: Notice) -> None:
        """A change on another scene would otherwise go unseen."""
        touched = {scene.id for scene in notice.touched(Scene)}
        for record in (change.record for change in notice.changes):
            if isinstance(record, Token | FogTile | Wall | Light | Drawing):
                touched.add(record.scene_id)
        present = [each for each in touched if self._table.campaign.maybe(Scene, each)]
        if present and self._focus.scene_id not in present:
            self._focus.show_scene(present[0])
