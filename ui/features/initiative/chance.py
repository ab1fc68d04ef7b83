"""The party's chance against those who are ticked in the start-fight list."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent

from rules.errors import Refusal
from rules.numbers import plural, show_chance
from ui.kit.widgets import Label, styled, tip
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.lab.estimates import Estimator
from vtt.queries.lineup import (
    match_as_it_stands,
    on_paper_in_words,
    walled_off_in_words,
    with_doors_opened,
)
from vtt.records.characters import Character

if TYPE_CHECKING:
    from vtt.lab.match import Match
    from vtt.lab.tally import Tally

_PAUSE = 500  # milliseconds without a change, before fights are played
FIRST_PAUSE = 2000  # the window is still being drawn, and its map read
_WAITING = "Party wins …"


class ChanceLine(Label):
    """One line, for which the lab plays the fight in the background while it is in view."""

    _grown = Signal(object, object)  # from the worker: a match, and its tally so far

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__(role="muted", wrap=True)
        self._live = live
        self._focus = focus
        self._ticked: Collection[int] = ()
        self._made_from: object = None
        self._match: Match | None = None  # while it is being played
        self._estimator = Estimator()
        self._worker = Worker(self)
        self._pause = QTimer(self, interval=FIRST_PAUSE, singleShot=True)
        self._pause.timeout.connect(self._start)
        self._grown.connect(self._show)
        self.hide()

    @property
    def is_working(self) -> bool:
        return self._pause.isActive() or self._worker.busy

    def follow(self, ticked: Collection[int]) -> None:
        """Work the chance out again for these characters, if it may have changed."""
        campaign = self._live.campaign
        scene = self._focus.scene
        made_from = scene and (
            (ticked, scene, self._focus.tokens, campaign.sight(scene.id).walls),
            (campaign.find(Character), campaign.game, campaign.settings),
        )
        if made_from == self._made_from:
            return
        self._drop_work()
        self._made_from = made_from
        self._ticked = ticked
        sides = {campaign.get(Character, each).side for each in ticked}
        self.setToolTip("")
        styled(self, "muted").say(_WAITING if {"party", "enemy"} <= sides else "")
        if self.text():
            self._pause.start()

    def hideEvent(self, event: QHideEvent) -> None:
        """End the lab's process. A figure that was finished stays good until something changes."""
        if self._match or self._pause.isActive():
            self._made_from = None
        self._drop_work()
        self._estimator.rest()

    def _drop_work(self) -> None:
        self._pause.stop()
        self._worker.cancel()
        self._match = None

    def _start(self) -> None:
        assert self._focus.scene_id is not None
        self._pause.setInterval(_PAUSE)
        joining = dict.fromkeys(self._ticked, 1)
        try:
            match = match_as_it_stands(self._live.campaign, self._focus.scene_id, joining)
        except Refusal as refusal:
            self._give_up(refusal)
            return

        def work(cancelled: Callable[[], bool]) -> str:
            if no_figure := on_paper_in_words(match) or walled_off_in_words(match):
                return no_figure
            for tally in self._estimator.estimate(with_doors_opened(match), cancelled):
                self._grown.emit(match, tally)
            return ""

        self._match = match
        self._worker.run(work, self._finish, self._give_up)

    def _finish(self, instead_of_figure: str) -> None:
        self._drop_work()
        if instead_of_figure:
            self.setText(instead_of_figure)

    def _give_up(self, refusal: Refusal) -> None:
        self._drop_work()
        styled(self, "muted").setText("The lab cannot tell the party’s chance.")
        self.setToolTip(tip(str(refusal)))

    def _show(self, match: Match, tally: Tally) -> None:
        from vtt.lab.fates import fates

        if match is not self._match:
            return
        text = f"Party wins {tally.in_words('party')}"
        if tally.share("draw") > tally.margin("party"):
            text += f", draws {show_chance(tally.share('draw'))}"
        styled(self, "strong").setText(text)
        lines = [f"From {plural(tally.runs, 'fight')} in the encounter lab. Only you see this."]
        lines += (each.in_words for each in fates(match, tally)[: len(match.party)])
        self.setToolTip(tip("\n".join(lines)))
