"""A system at work beside its text: the real sheet and action card, on a campaign of no account."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from PySide6.QtCore import QTemporaryDir, QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from rules.loading.system_files import read_system
from rules.schema.system import ReadyMade, System
from ui.features.actions.card import ActionCard
from ui.features.sheet.pane import SheetPane
from ui.kit.forms import combo
from ui.kit.pickers import Picker
from ui.kit.widgets import Label, button, column, empty, framed, growing, row, scrolled
from ui.kit.worker import Worker
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from ui.system_editor.trial_targets import TargetCard
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations import characters, scenes, tokens
from vtt.operations.systems import change_system
from vtt.records.characters import Character
from vtt.records.log import LogEntry
from vtt.session.opening import create_campaign, open_campaign

_STAND_INS: dict[Literal["hero", "monster"], str] = {"hero": "Hero", "monster": "Foe"}
_CARD_WIDTH = 316
_ACTOR_PLACE = 550, 550
_TARGET_PLACES = (650, 550), (650, 450), (650, 650), (750, 550)


def _cast_of(system: System) -> list[ReadyMade]:
    """Return the game's ready-made characters, and a blank one in each role that has none."""
    roles = {each.role for each in system.ready_made}
    blank = [
        ReadyMade(name=name, role=role) for role, name in _STAND_INS.items() if role not in roles
    ]
    return [*system.ready_made, *blank]


@cache
def _blank_campaign() -> bytes:
    """Return the file of an empty campaign. Making one anew would hold up every edit."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "trial")
        create_campaign(path, "freeform").close()
        return path.read_bytes()


class TryOut(QWidget):
    """A sheet and an action card that play a system's text, in a temporary campaign."""

    sheet: SheetPane

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self._folder: QTemporaryDir | None = None
        self._campaign: Campaign | None = None
        self._cast: list[ReadyMade] = []
        self._actor = 0
        self.targets: dict[int, TargetCard] = {}  # by the character's id
        self._action = ""
        self.actor_box = growing(combo("Who acts", {}))
        self.target_box = growing(combo("The target", {}))
        counts = {count: f"× {count}" for count in range(1, len(_TARGET_PLACES) + 1)}
        self.count_box = combo("How many targets", counts)
        reset = button(
            "Reset", self.reset, hint="Start everyone afresh, as a change of the text does"
        )
        self._parts = row()
        casting = row(
            self.actor_box, Label("against", "muted"), self.target_box, self.count_box, reset
        )
        self.setLayout(column(casting, self._parts, margins=(0, 4)))
        for box in (self.actor_box, self.target_box, self.count_box):
            box.activated.connect(self.reset)

    def play(self, text: str, action: str = "") -> None:
        """Start afresh with a system's text, and with the same characters if it still has them.

        The card opens on `action`, or else on the one that it had.
        """
        self._text = text
        self._action = action or self._action
        self._cast = _cast_of(read_system(text))
        names = [each.name for each in self._cast]
        for box, role in zip((self.actor_box, self.target_box), _STAND_INS, strict=True):
            chosen = box.currentText()
            usual = [each.role for each in self._cast].index(role)
            box.clear()
            box.addItems(names)
            box.setCurrentIndex(names.index(chosen) if chosen in names else usual)
        self.reset()

    def reset(self) -> None:
        """Play in a new campaign, so that no wound, item or hour of the last trial is left."""
        tab = self.sheet.tabs.currentIndex() if self._campaign else 0
        self.finish()
        self._folder = QTemporaryDir()
        path = Path(self._folder.filePath("trial"))
        path.write_bytes(_blank_campaign())
        campaign = open_campaign(path)
        self._campaign = campaign
        with campaign.step("Cast"):
            change_system(campaign, self._text)
            scene = scenes.add_blank_scene(campaign)
            self._actor = self._place(campaign, scene.id, self.actor_box, [_ACTOR_PLACE])[0]
            places = _TARGET_PLACES[: self.count_box.currentData()]
            targets = self._place(campaign, scene.id, self.target_box, places)
        self.targets = {
            each: TargetCard(campaign.sheet(each), len(targets) == 1) for each in targets
        }
        self._build_panes(campaign, tab)
        self.focus.select_character(self._actor)
        self.try_action(self._action)

    def try_action(self, key: str) -> None:
        """Open the card on an action, or on the first one if the game has none with this key."""
        box = self.actions_box
        box.setCurrentIndex(max(0, box.findData(key)))
        self._action = key
        if chosen := box.currentData():
            action = read_system(self._text).actions[chosen]
            first, *others = self.targets
            shown = self.focus.character_id
            if action.target in ("required", "optional"):
                # A radius or a shape finds them on the map. Else they are an area drawn by hand.
                also = () if action.area and action.area.measures else tuple(others)
                self.focus.take_aim(Aim(self._actor, first, chosen, also=also))
            elif action.area and not (action.area.radius or action.area.party):
                self.focus.take_aim(Aim(self._actor, first, chosen, also=tuple(others)))
            else:
                self.focus.take_aim(Aim(self._actor, None, chosen))
            self.focus.select_character(shown or self._actor)

    def finish(self) -> None:
        """Stop all work, and close the temporary campaign."""
        if self._campaign and self._folder:
            self.sheet.commit()
            self._campaign.listeners.clear()
            for worker in self.findChildren(Worker):
                worker.close()
            empty(self._parts)
            self._campaign.close()
            self._folder.remove()
            self._campaign = None

    def _place(
        self, campaign: Campaign, scene_id: int, box: QComboBox, places: Sequence[Point]
    ) -> list[int]:
        """Put the character that a box names at each of some places, and return their ids."""
        ready = self._cast[box.currentIndex()]
        added = characters.add_ready_made(
            campaign, [ready] * (len(places) if ready.role == "hero" else 1)
        )
        return [
            tokens.place_character(campaign, scene_id, each.id, place).character_id
            for each, place in zip(cycle(added), places)
        ]

    def _build_panes(self, campaign: Campaign, tab: int) -> None:
        parts = row()
        holder = framed(parts)
        live = LiveCampaign(campaign, holder)
        self.focus = Focus(live)
        self.sheet = SheetPane(live, self.focus)
        self.card = ActionCard(live, self.focus)
        self.sheet.setFeatures(SheetPane.DockWidgetFeature.NoDockWidgetFeatures)
        self.sheet.tabs.setCurrentIndex(tab)
        self.sheet.setFixedWidth(310)
        actions = campaign.game.system.actions
        labels = {key: action.label for key, action in actions.items() if action.offered}
        self.actions_box = combo("The action to try", labels)
        self.outcome = Label(
            "" if labels else "+ Action adds something to try.", "muted", wrap=True
        )
        self.whose = Picker(
            {self._actor: "Actor’s sheet", next(iter(self.targets)): "Target’s sheet"}
        )
        parts.addLayout(column(self.sheet, self.whose))
        trial = column(*self.targets.values(), self.actions_box, self.card, self.outcome, None)
        parts.addWidget(scrolled(trial))
        self._parts.addWidget(holder)
        for signal in (live.said, live.refused):
            signal.connect(self.outcome.setText)
        live.log_changed.connect(self._show_log)
        live.characters_changed.connect(self._show_targets)
        self.card.opened.connect(partial(self.card.setFixedWidth, _CARD_WIDTH))
        self.focus.aim_changed.connect(self._follow_card)
        self.whose.changed.connect(lambda: self.focus.select_character(self.whose.value))
        self.focus.character_changed.connect(self._show_whose)
        self.actions_box.activated.connect(lambda: self.try_action(self.actions_box.currentData()))

    def _follow_card(self) -> None:
        """Keep to an action that was picked on the card or the sheet, so that it is tried again."""
        if (aim := self.focus.aim) and aim.action and aim.action != self.actions_box.currentData():
            self._action = aim.action
            self.actions_box.setCurrentIndex(self.actions_box.findData(aim.action))

    def _show_whose(self) -> None:
        if self.focus.character_id in self.whose.chips:
            self.whose.pick(self.focus.character_id)

    def _show_targets(self) -> None:
        assert self._campaign
        for character_id, card in self.targets.items():
            if self._campaign.maybe(Character, character_id):
                card.display(self._campaign.sheet(character_id))

    def _show_log(self) -> None:
        assert self._campaign
        for entry in self._campaign.newest(LogEntry, 1):
            self.outcome.setText(
                "\n".join([entry.title, *(line.text for line in entry.lines[:30])])
            )
        QTimer.singleShot(0, self.card, self._try_again)

    def _try_again(self) -> None:
        if self._campaign and self.focus.aim is None:  # the card closes when its action is done
            self.try_action(self._action)
