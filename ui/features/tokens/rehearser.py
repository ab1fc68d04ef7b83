"""Has the odds of the monsters' turns worked out in the background, before they are wanted."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QTimer

from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.hordes import rehearsals_of
from vtt.queries.judgement import rehearsing

_LULL = 2000  # milliseconds with no change, after which a fight's monsters are rehearsed


class Rehearser(QObject):
    """Rehearses a fight's monsters in each lull, and any group on demand."""

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QObject) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._worker = Worker(self)
        self._then: Callable[[], object] | None = None  # what waits for the present rehearsal
        self._lull = QTimer(self, singleShot=True, interval=_LULL)
        self._lull.timeout.connect(self._rehearse_fight)
        live.changed.connect(self._table_changed)

    def rehearse(self, token_ids: Sequence[int], then: Callable[[], object] | None = None) -> None:
        """Rehearse these tokens' turn in place of any other, and call `then` once that is done."""
        campaign = self._live.campaign
        scene_id = self._focus.scene_id
        assert scene_id is not None
        self.stop()
        self._then = then
        job = rehearsing(campaign, scene_id, rehearsals_of(campaign, token_ids))
        self._worker.run(job, self._done, self._done)

    def stop(self) -> None:
        self._worker.cancel()
        self._then = None

    def close(self) -> None:
        """Start no more rehearsals."""
        self._live.changed.disconnect(self._table_changed)
        self._lull.stop()

    def _done(self, _: object) -> None:
        """Go on, even after a refusal: the turn itself will meet that again, and show it."""
        then, self._then = self._then, None
        if then:
            then()

    def _table_changed(self) -> None:
        """Drop a rehearsal that nobody waits for, and look out for the next lull."""
        if not self._then:
            self.stop()
        self._lull.start()

    def _rehearse_fight(self) -> None:
        fight = self._focus.fight
        if fight is None or self._then:
            return
        sheet = self._live.campaign.sheet
        fighters = (each for each in self._focus.tokens if each.character_id in fight.turns.members)
        monsters = [each for each in fighters if not sheet(each.character_id).who.hero]
        monsters.sort(key=lambda each: not fight.turns.acts(each.character_id))
        self.rehearse([each.id for each in monsters])
