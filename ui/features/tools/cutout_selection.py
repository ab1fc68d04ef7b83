"""Which of a scene's pictures are selected."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.handling import Poses
from vtt.records.cutouts import Cutout
from vtt.store.editing import Notice


class CutoutSelection(QObject):
    """The selected pictures. Selecting any lets go of the tokens, since both have the same keys."""

    changed = Signal()  # which they are, or one of them

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__(focus)
        self._live = live
        self._focus = focus
        self.ids: tuple[int, ...] = ()
        live.changing.connect(self._follow)
        focus.scene_changed.connect(self.clear)

    @property
    def cutouts(self) -> list[Cutout]:
        found = (self._live.campaign.maybe(Cutout, each) for each in self.ids)
        return [each for each in found if each]

    @property
    def poses(self) -> Poses:
        return {each.id: each.pose for each in self.cutouts}

    def select(self, cutout_ids: Iterable[int]) -> None:
        chosen = tuple(dict.fromkeys(cutout_ids))
        if chosen:
            self._focus.select([])
        if chosen != self.ids:
            self.ids = chosen
            self.changed.emit()

    def clear(self) -> None:
        self.select([])

    def _follow(self, notice: Notice) -> None:
        if any(each.id in self.ids for each in notice.touched(Cutout)):
            self.ids = tuple(each.id for each in self.cutouts)
            self.changed.emit()
