"""A table's result, which can be dragged onto a character or given from a menu."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu

from rules.errors import Refusal
from rules.sheets.gear import gear_lists
from ui.kit.widgets import Label, button, clear_menu, no_mnemonic, tip
from ui.state.focus import Focus
from ui.state.gifts import dragged_finds, give_finds
from ui.state.live_campaign import LiveCampaign
from vtt.queries.party import living_heroes
from vtt.text.treasure import Find, TreasureReader

_HINT = "Drag the result onto a token or a name, or choose who gets it."
_MOST_APART = 12  # finds that the menu offers one by one


class TableResult(Label):
    """The text of a result. Its `give_button` is laid out by the owner."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__(role="accent", wrap=True)
        self._live = live
        self._focus = focus
        self._finds: list[Find] = []  # that have not been given from the menu
        self._pressed_at = QPoint()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.give_button = button("Give to…", lambda: None, "option", _HINT)
        self.give_button.setMenu(self._menu)

    def offer(self, text: str, besides: Collection[str]) -> None:
        """Offer what a result names, `besides` its creatures, as far as a sheet can hold it."""
        system = self._live.campaign.game.system
        try:
            finds = TreasureReader(system.coins).read(text)
        except Refusal:
            finds = []  # it is no treasure
        things = (each for each in finds if each.name.casefold() not in besides)
        self._hold([each for each in things if each.coin or gear_lists(system)])

    def dragged(self) -> QMimeData:
        return dragged_finds(self._finds)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position().toPoint() - self._pressed_at).manhattanLength()
        is_dragged = event.buttons() & Qt.MouseButton.LeftButton
        if self._finds and is_dragged and moved >= QApplication.startDragDistance():
            drag = QDrag(self)
            drag.setMimeData(self.dragged())
            drag.setPixmap(self.grab().copy(0, 0, 220, 40))
            drag.exec(Qt.DropAction.CopyAction)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._finds:
            self._menu.popup(event.globalPos())

    def _hold(self, finds: list[Find]) -> None:
        self._finds = finds
        self.give_button.setVisible(bool(finds))
        self.setToolTip(tip(_HINT if finds else ""))
        self.setCursor(Qt.CursorShape.OpenHandCursor if finds else Qt.CursorShape.ArrowCursor)

    def _fill_menu(self) -> None:
        """List who can have all of it, and then each of several finds with a list of its own."""
        clear_menu(self._menu)
        self._list_takers(self._menu, self._finds)
        if self._finds[1:]:
            self._menu.addSeparator()
            for find in self._finds[:_MOST_APART]:
                self._list_takers(self._menu.addMenu(no_mnemonic(f"Only {str(find)[:40]}")), [find])

    def _list_takers(self, menu: QMenu, finds: Sequence[Find]) -> None:
        campaign = self._live.campaign
        heroes = living_heroes(campaign)
        takers = dict.fromkeys([*heroes, *self._focus.selected_characters])
        for taker in takers:
            name = no_mnemonic(campaign.sheet(taker).name)
            menu.addAction(name, partial(self._give, finds, [taker]))
        if heroes[1:] and (finds[1:] or (finds[0].count or 1) > 1):
            menu.addAction("Split among the party", partial(self._give, finds, heroes))
        if not takers:
            menu.addAction("There are no heroes yet").setEnabled(False)

    def _give(self, finds: Sequence[Find], takers: Sequence[int]) -> None:
        """Give some finds. If others are left, only those are offered from then on."""
        left = [each for each in self._finds if all(each is not given for given in finds)]
        if give_finds(self._live, finds, takers) and left:
            self._hold(left)
            self.say(f"Still to give: {', '.join(map(str, left))}"[:240])
