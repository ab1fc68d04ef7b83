"""An item or a table's result that is dragged onto a character, wherever that one is shown."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from rules.errors import Refusal
from ui.kit import mime
from ui.state.live_campaign import LiveCampaign
from vtt.operations.sheets import give_item
from vtt.operations.treasure import hand_over
from vtt.text.treasure import Find


def dragged_finds(finds: Sequence[Find], giver: int | None = None) -> QMimeData:
    """Return the data of a drag of what was found, or of what a `giver` holds."""
    listed = [[each.name, each.count, each.coin] for each in finds]
    return mime.packed(mime.FINDS, [giver, listed])


def is_gift(data: QMimeData) -> bool:
    return data.hasFormat(mime.ITEM) or data.hasFormat(mime.FINDS)


def give_finds(
    live: LiveCampaign, finds: Sequence[Find], takers: Sequence[int], giver: int | None = None
) -> bool:
    """Hand over what was found, or what a giver holds, and say so. Return whether that is done."""
    try:
        live.said.emit(hand_over(live.campaign, () if giver is None else [giver], takers, finds))
    except Refusal as refusal:
        live.refuse(refusal)
        return False
    return True


def give_dropped(live: LiveCampaign, data: QMimeData, taker: int) -> None:
    """Hand what a drag carries to a character."""
    if item := mime.unpacked(data, mime.ITEM):
        giver, key, place, name = item
        there = live.campaign.sheet(giver).items(key)[place : place + 1]
        if [each.name for each in there] == [name]:
            live.do(give_item, giver, key, place, taker)
        else:  # a player has removed an item during the drag
            live.refused.emit(f"That list has just changed, so {name} was not handed over.")
    else:
        giver, finds = mime.unpacked(data, mime.FINDS)
        if giver != taker:
            give_finds(live, [Find(*each) for each in finds], [taker], giver)


class GiftDrops(QObject):
    """Lets a widget take gifts for those whom it shows. `character_at` says who is at a point."""

    def __init__(
        self, live: LiveCampaign, widget: QWidget, character_at: Callable[[QPoint], int | None]
    ) -> None:
        super().__init__(widget)
        self._live = live
        self._character_at = character_at
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QDropEvent) and is_gift(event.mimeData())):
            return False
        taker = self._character_at(event.position().toPoint())
        event.setDropAction(Qt.DropAction.CopyAction)
        # It is let in anywhere, or no move would follow, to find a name under it.
        event.setAccepted(taker is not None or event.type() == QEvent.Type.DragEnter)
        if taker is not None and event.type() == QEvent.Type.Drop:
            give_dropped(self._live, event.mimeData(), taker)
        return True
