"""The open campaign, as panes meet it: operations go in, and typed signals come out."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Signal

from rules.actions.cup import RollingJob
from rules.errors import Refusal
from ui.kit.progress import Job
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Fight, Token
from vtt.records.log import LogEntry
from vtt.records.scenes import Light, Scene, Wall
from vtt.records.settings import Settings
from vtt.store.editing import Notice
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

P = ParamSpec("P")
T = TypeVar("T")


class LiveCampaign(QObject):
    """Runs operations on a campaign, and turns its notices and refusals into signals."""

    changing = Signal(Notice)  # first, so that selections drop what is gone before panes redraw
    # Each of these carries the set of changed ids.
    settings_changed = Signal(object)
    scenes_changed = Signal(object)
    walls_changed = Signal(object)
    lights_changed = Signal(object)
    characters_changed = Signal(object)
    tokens_changed = Signal(object)
    fight_changed = Signal(object)
    log_changed = Signal(object)
    changed = Signal(Notice)  # last, for whatever depends on everything
    changed_aside = Signal()  # alone, since such a change must upset nothing that the GM is doing

    game_replaced = Signal()  # panes are built for one game, so after this they are told nothing
    secrecy_changed = Signal()
    said = Signal(str)
    refused = Signal(str)
    started = Signal(Job)
    awaited = Signal(object)  # the `Waiting` that a person has yet to answer, or None
    prompts_changed = Signal()  # what any of the `open_prompts` is waiting for may differ
    # A job that takes a cup, the answers that it starts with, and whether those were all typed.
    rolling = Signal(object, object, bool)

    def __init__(self, campaign: Campaign, parent: QObject) -> None:
        super().__init__(parent)
        self.campaign = campaign
        self.gm_views = GmViewBuilder(campaign)
        self.players_views = PlayersViewBuilder(self.gm_views)
        self.open_prompts: list[QObject] = []  # those that are waiting, the latest last
        self._system = campaign.settings.system, campaign.settings.system_text
        campaign.listeners.append(self._relay)

    def do(
        self, operation: Callable[Concatenate[Campaign, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        """Run an operation and return its result. A refusal is shown, and gives None."""
        try:
            return operation(self.campaign, *args, **kwargs)
        except Refusal as refusal:
            self.refuse(refusal)
            return None

    def refuse(self, refusal: Refusal) -> None:
        self.refused.emit(str(refusal))

    def play(self, job: RollingJob) -> None:
        """Run an operation that may roll. Real dice are asked for over the map."""
        self.rolling.emit(job, (), False)

    def _relay(self, notice: Notice) -> None:
        if (self.campaign.settings.system, self.campaign.settings.system_text) != self._system:
            self.campaign.listeners.remove(self._relay)
            self.game_replaced.emit()
            return
        if notice.is_aside:
            self.changed_aside.emit()
            return
        self.changing.emit(notice)
        for kind, signal in (
            (Settings, self.settings_changed),
            (Scene, self.scenes_changed),
            (Wall, self.walls_changed),
            (Light, self.lights_changed),
            (Character, self.characters_changed),
            (Token, self.tokens_changed),
            (Fight, self.fight_changed),
            (LogEntry, self.log_changed),
        ):
            if ids := {record.id for record in notice.touched(kind)}:
                signal.emit(ids)
        self.changed.emit(notice)
