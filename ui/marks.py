"""What the GM's hand is showing on the map: a ruler, a path, a ping. None of it is saved."""

from dataclasses import replace
from itertools import compress

import numpy as np
from PySide6.QtCore import QObject, QVariantAnimation, Signal

from vtt.campaign import Campaign
from vtt.seen import is_seen
from vtt.view import Cover, Mark

_PING_TIME = 1400  # ms


class Marks(QObject):
    changed = Signal(object, object)  # the mark as it was, and as it is; either may be None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: dict[str, Mark] = {}
        self._ping = QVariantAnimation(self, duration=_PING_TIME)
        self._ping.setStartValue(0.0)
        self._ping.setEndValue(1.0)
        self._ping.valueChanged.connect(self._spread)
        self._ping.finished.connect(lambda: self.put("ping", None))

    def put(self, slot: str, mark: Mark | None) -> None:
        """Each slot holds one mark."""
        if (was := self.shown.pop(slot, None)) or mark:
            self.shown |= {slot: mark} if mark else {}
            if was != mark:
                self.changed.emit(was, mark)

    def ping(self, mark: Mark) -> None:
        self._ping.stop()
        self.put("ping", mark)
        self._ping.start()

    def clear(self) -> None:
        for slot in list(self.shown):
            self.put(slot, None)

    def _spread(self, age: float) -> None:
        if ping := self.shown.get("ping"):
            self.put("ping", replace(ping, age=age))


def starts_in_the_open(
    campaign: Campaign, scene_id: int, cover: Cover, at: tuple[float, float]
) -> bool:
    """On ground that the players are shown, and not on a token that they are not."""
    half = campaign.lookout(scene_id).scene.grid.cell / 2
    under = (
        t
        for t in campaign.tokens(scene_id)
        if max(abs(t.x - at[0]), abs(t.y - at[1])) <= half * t.size
    )
    return bool(cover.shows(np.array([at]))[0]) and all(is_seen(campaign, each) for each in under)


def for_players(mark: Mark, cover: Cover) -> Mark:
    """Cells in the fog would show where its walls are."""
    shown = cover.shows(np.array(mark.cells).reshape(-1, 2))
    return replace(mark, cells=tuple(compress(mark.cells, shown)), aside="", warns=False)
