"""The small view over the map of what a chest or a corpse holds."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListWidget, QListWidgetItem, QMenu

from rules.actions.cup import Cup
from ui.kit.widgets import (
    Label,
    LineEntry,
    button,
    clear_menu,
    column,
    growing,
    icon_button,
    no_mnemonic,
    row,
    tip,
)
from ui.state.focus import Focus
from ui.state.gifts import GiftDrops, dragged_finds, give_finds
from ui.state.live_campaign import LiveCampaign
from vtt.operations.treasure import belongings, hand_over_typed
from vtt.queries.party import living_heroes
from vtt.text.treasure import Find

_WIDTH = 270
_MOST_ROWS = 8  # more are scrolled to
_CONTAINERS = "treasure-chest", "package-variant-closed", "barrel"  # by their icons


class _FindList(QListWidget):
    """Some of a character's belongings, which are dragged out of it."""

    def __init__(self) -> None:
        super().__init__()
        self.holder: int | None = None
        self.finds: list[Find] = []
        self.setAccessibleName("What it holds")
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setToolTip(tip("Drag onto a hero’s token or name, or right-click"))

    def display(self, holder: int, finds: list[Find]) -> None:
        if (holder, finds) != (self.holder, self.finds):
            self.holder, self.finds = holder, finds
            self.clear()
            self.addItems([str(each) for each in finds])
            rows = min(len(finds), _MOST_ROWS)
            self.setFixedHeight(max(0, rows * self.sizeHintForRow(0)) + 2 * self.frameWidth() + 2)
        self.setVisible(bool(finds))

    def finds_of(self, items: Sequence[QListWidgetItem]) -> list[Find]:
        return [self.finds[self.row(each)] for each in items]

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        return dragged_finds(self.finds_of(items), self.holder)


class ContentsView(QFrame):
    """Shows while a container or one of the dead is selected. The players are told none of it."""

    def __init__(self, live: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._is_wanted: bool | None = None  # for this selection, if the GM has said
        self.setProperty("role", "floating")
        self.setFixedWidth(_WIDTH)
        self.heading = Label(role="accent")
        self.finds = _FindList()
        usual = next((e for e in live.campaign.game.system.coins.values() if not e.rare), None)
        money = f"3d6 {usual.words[0]}, " if usual else ""
        self.entry = LineEntry("Put in", placeholder=f"Put in: {money}a rope, [[a table]]")
        self._takers = QMenu(self)
        self._takers.aboutToShow.connect(lambda: self._list_takers(self._takers, self.finds.finds))
        self._all = button("All to…", lambda: None, "option", "One hero takes all of it")
        self._all.setMenu(self._takers)
        self._split = button("Split", self._split_all, "option", "Evenly, among the living heroes")
        head = row(growing(self.heading), icon_button("close", "Put away", self._put_away))
        foot = row(self._all, self._split, None)
        self.setLayout(column(head, self.finds, self.entry, foot, spacing=5, margins=(10, 7)))

        GiftDrops(live, self, lambda _: self._holder)
        self.entry.setAcceptDrops(False)
        self.entry.returnPressed.connect(self._put_in)
        self.entry.escaped.connect(focus.map_wanted)
        self.finds.customContextMenuRequested.connect(self._open_menu)
        live.characters_changed.connect(self._refresh)
        focus.selection_changed.connect(self._follow_selection)
        focus.aim_changed.connect(self._refresh)

    @property
    def _holder(self) -> int | None:
        chosen = self._focus.selected_characters
        return chosen[0] if len(chosen) == 1 else None

    def open(self) -> None:
        """Show what the selected one holds, whatever it is, and start typing into it."""
        self._is_wanted = True
        self._refresh()
        self.entry.setFocus()

    def _put_away(self) -> None:
        self._is_wanted = False
        self._refresh()
        self._focus.map_wanted.emit()

    def _follow_selection(self) -> None:
        self._is_wanted = None
        self.entry.clear()
        self._refresh()

    def _refresh(self) -> None:
        if self._holder is None or self._focus.aim:
            self.hide()
            return
        sheet = self._live.campaign.sheet(self._holder)
        if not (sheet.out or self._is_wanted):
            self.hide()
            return
        finds = belongings(sheet)
        is_container = bool(sheet.prop and sheet.prop.icon in _CONTAINERS)
        self.heading.setText(f"{sheet.name} holds{'' if finds else ' nothing'}")
        self.finds.display(self._holder, finds)
        for each in (self._all, self._split):
            each.setVisible(bool(finds))
        self.setVisible(bool(finds or is_container) if self._is_wanted is None else self._is_wanted)

    def _put_in(self) -> None:
        holder, text = self._holder, self.entry.text()
        if holder is None or not text.strip():
            self._focus.map_wanted.emit()
            return

        def job(cup: Cup) -> None:
            hand_over_typed(self._live.campaign, (), [holder], text, cup)
            self.entry.clear()

        self._live.play(job)

    def _open_menu(self, position: QPoint) -> None:
        if chosen := self.finds.finds_of(self.finds.selectedItems()):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._list_takers(menu, chosen)
            menu.addAction("Split among the party", partial(self._split_finds, chosen))
            menu.addSeparator()
            menu.addAction("Remove", partial(self._give, chosen, []))
            menu.popup(self.finds.viewport().mapToGlobal(position))

    def _list_takers(self, menu: QMenu, finds: Sequence[Find]) -> None:
        clear_menu(menu)
        for hero in self._heroes():
            name = no_mnemonic(self._live.campaign.sheet(hero).name)
            menu.addAction(name, partial(self._give, finds, [hero]))
        if menu.isEmpty():
            menu.addAction("There are no heroes yet").setEnabled(False)

    def _heroes(self) -> list[int]:
        return [each for each in living_heroes(self._live.campaign) if each != self._holder]

    def _split_all(self) -> None:
        self._split_finds(self.finds.finds)

    def _split_finds(self, finds: Sequence[Find]) -> None:
        if heroes := self._heroes():
            self._give(finds, heroes)
        else:
            self._live.refused.emit("The party has no living hero.")

    def _give(self, finds: Sequence[Find], takers: Sequence[int]) -> None:
        give_finds(self._live, finds, takers, self._holder)
