"""A system at work beside its text: the real sheet and action card, on a campaign of no account."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QTemporaryDir, QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from rules.schema.system import ReadyMade, System
from ui.features.actions.card import ActionCard
from ui.features.sheet.pane import SheetPane
from ui.kit.widgets import Label, column, empty, framed, row, scrolled
from ui.kit.worker import Worker
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations import characters, scenes, tokens
from vtt.operations.systems import change_system
from vtt.queries.characters import library
from vtt.records import LogEntry
from vtt.session.opening import create_campaign

_STAND_INS: dict[Literal["hero", "monster"], str] = {"hero": "Hero", "monster": "Foe"}


def _ready_made(system: System, role: Literal["hero", "monster"]) -> ReadyMade:
    """Return the game's first ready-made character in a role, or else a blank one."""
    blank = ReadyMade(name=_STAND_INS[role], role=role)
    return next((each for each in system.ready_made if each.role == role), blank)


class TryOut(QWidget):
    """A sheet and an action card that play a system's text, in a temporary campaign."""

    sheet: SheetPane

    def __init__(self) -> None:
        super().__init__()
        self._folder = QTemporaryDir()
        self._campaign = create_campaign(Path(self._folder.filePath("trial")), "freeform")
        self._scene = scenes.add_blank_scene(self._campaign)
        self._pair: list[int] = []  # the hero's id and the foe's
        self._made_from = ""  # describes the ready-made characters that they were made from
        self._action = ""
        self._parts = row()
        self.setLayout(self._parts)
        self.setFixedWidth(668)

    def play(self, text: str) -> None:
        """Build the sheet and the card again for a system's text.

        What was typed on the sheet stays, until the ready-made characters change.
        """
        tab = self.sheet.tabs.currentIndex() if self._pair else 0
        self._clear()
        change_system(self._campaign, text)
        system = self._campaign.game.system
        pair = [_ready_made(system, role) for role in _STAND_INS]
        if repr(pair) != self._made_from:
            self._made_from = repr(pair)
            self._place_characters(pair)
        self._build_panes(system, tab)
        self.focus.select_character(self._pair[0])
        self.try_action(self._action)

    def _build_panes(self, system: System, tab: int) -> None:
        parts = row()
        holder = framed(parts)
        live = LiveCampaign(self._campaign, holder)
        focus = Focus(live)
        self.focus = focus
        self.sheet = SheetPane(live, focus)
        self.card = ActionCard(live, focus)
        self.sheet.setFeatures(SheetPane.DockWidgetFeature.NoDockWidgetFeatures)
        self.sheet.tabs.setCurrentIndex(tab)
        self.sheet.setFixedWidth(310)
        self.actions_box = QComboBox()
        self.outcome = Label(role="muted", wrap=True)
        self.actions_box.setAccessibleName("The action to try")
        for key, action in system.actions.items():
            if action.offered:
                self.actions_box.addItem(action.label, key)
        parts.addWidget(self.sheet)
        parts.addWidget(scrolled(column(self.actions_box, self.card, self.outcome, None)))
        self._parts.addWidget(holder)
        for signal in (live.said, live.refused):
            signal.connect(self.outcome.setText)
        live.log_changed.connect(self._show_log)
        self.actions_box.activated.connect(lambda: self.try_action(self.actions_box.currentData()))

    def try_action(self, key: str) -> None:
        """Open the card on an action, or on the first one if the game has none with this key."""
        box = self.actions_box
        box.setCurrentIndex(max(0, box.findData(key)))
        self._action = key
        if chosen := box.currentData():
            aimed = self._campaign.game.system.actions[chosen].target == "required"
            self.focus.take_aim(Aim(self._pair[0], self._pair[1] if aimed else None, chosen))

    def finish(self) -> None:
        """Stop all work, and close the temporary campaign."""
        self._clear()
        self._campaign.close()

    def _clear(self) -> None:
        self._campaign.listeners.clear()
        for worker in self.findChildren(Worker):
            worker.close()
        empty(self._parts)

    def _place_characters(self, pair: list[ReadyMade]) -> None:
        """Replace all characters with these two, side by side on the map."""
        campaign = self._campaign
        with campaign.step("Cast"):
            tokens.delete_tokens(campaign, [each.id for each in campaign.tokens(self._scene.id)])
            for each in library(campaign):
                characters.delete_character(campaign, each.id)
            added = characters.add_ready_made(campaign, pair)
            self._pair = [
                tokens.place_character(campaign, self._scene.id, each.id, (x, 50)).character_id
                for each, x in zip(added, (50, 150), strict=True)
            ]

    def _show_log(self) -> None:
        for entry in self._campaign.newest(LogEntry, 1):
            self.outcome.setText(
                "\n".join([entry.title, *(line.text for line in entry.lines[:30])])
            )
        QTimer.singleShot(0, self.card, self._try_again)

    def _try_again(self) -> None:
        if self.focus.aim is None:  # the card closes when its action is done
            self.try_action(self._action)
