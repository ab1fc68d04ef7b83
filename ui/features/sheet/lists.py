"""A list on the sheet, such as abilities or gear: a card for each item, which opens to edit."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QMenu

from rules.dice.values import show_value
from rules.errors import Refusal
from rules.schema.system import System
from rules.sheets.fields import default, read_field
from rules.sheets.gear import count_of
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item, Values, applies, can_pick
from ui.controls.deed_chips import begin_deed
from ui.features.sheet.item_card import ItemCard
from ui.features.sheet.part import SheetPart, on_the_scene
from ui.features.sheet.roller import SheetRoller
from ui.kit import mime
from ui.kit.widgets import (
    Label,
    button,
    clear_menu,
    column,
    no_mnemonic,
    row,
)
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.sheets import (
    add_item,
    change_count,
    give_item,
    remove_item,
    set_list,
    take_in_hand,
)
from vtt.queries.repertoire import repertoire
from vtt.records.characters import Character
from vtt.records.log import ActionCall


class ListPart(SheetPart):
    """The cards of the list field `key`. `rolls` is the action that an item's die rolls, if any."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, system: System, key: str, rolls: str = ""
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self.key = key
        self._rolls = rolls
        self._system = system
        field = self._system.fields[key]
        self._field = field
        self.cards: list[ItemCard] = []
        self._card_column = column(spacing=5)
        self._empty = Label(f"No {field.label.lower()} yet. Press Add.", "muted", wrap=True)
        self.presets = QMenu(self)
        self.adder = button("Add", self.offer, "option")
        if field.presets:
            self._list_presets()
        self.setLayout(
            column(
                row(Label(field.label, "section"), None, self.adder),
                self._empty,
                self._card_column,
                spacing=5,
            )
        )

    def _list_presets(self) -> None:
        """Fill the Add menu. Presets that have a `shelf` stand in a menu of that name."""
        self.presets.addAction("Your own", partial(self._add, {}))
        self.presets.addSeparator()
        shelves = {"": self.presets}
        for preset in self._field.presets:
            heading = show_value(
                Values(self._field.fields, preset, {}).value(self._field.shelf) or ""
            )
            if heading not in shelves:
                shelves[heading] = self.presets.addMenu(no_mnemonic(heading))
            name = no_mnemonic(str(preset.get("name", "")))
            shelves[heading].addAction(name, partial(self._add, preset))

    def display(self, sheet: Sheet) -> None:
        """Show a card for each item."""
        self.setVisible(applies(self._field.show, sheet))
        items = sheet.items(self.key)
        # Cards are reused, so that Tab can go on to the next field of one that was just changed.
        while len(self.cards) > len(items):
            card = self.cards.pop(self._place_of_removed(items))
            card.hide()
            card.deleteLater()
        while len(self.cards) < len(items):
            self._add_card()
        for card, item in zip(self.cards, items, strict=True):
            card.display(item)
            if card.roller:
                card.roller.setVisible(can_pick(self._system.actions[self._rolls], self.key, item))
        self._empty.setVisible(not items)

    def _place_of_removed(self, items: Sequence[Values]) -> int:
        """Return the place of the first card whose item has gone, or else of the last card.

        A player may remove one while the GM types in another, which must stay with its item.
        """
        pairs = enumerate(zip(self.cards, items, strict=False))
        return next((place for place, (card, item) in pairs if not card.shows(item)), len(items))

    def _add_card(self) -> None:
        roller = None
        if self._rolls:
            roller = SheetRoller(self._live, self._focus, lambda: self._roll_call(card))
        candidates = partial(on_the_scene, self._live, self._focus)
        card = ItemCard(self._field, self._system, roller, candidates)
        card.typed.connect(partial(self._change, card))
        card.remover.clicked.connect(partial(self._remove, card))
        card.holder.clicked.connect(partial(self._take_in_hand, card))
        card.user.clicked.connect(partial(self._use, card))
        card.recounted.connect(partial(self._recount, card))
        card.drag_started.connect(partial(self._drag, card))
        card.takers.aboutToShow.connect(partial(self._list_takers, card))
        self.cards.append(card)
        self._card_column.addWidget(card)

    def commit(self) -> None:
        for card in self.cards:
            card.shut()

    def offer(self) -> None:
        """Open the menu of ready-made items, or add a blank one if the list has none."""
        if self._field.presets:
            self.presets.popup(self.adder.mapToGlobal(self.adder.rect().bottomLeft()))
        else:
            self._add({})

    def dragged(self, place: int) -> QMimeData:
        """Return the data that a drag of the item at `place` carries."""
        name = self.cards[place].name.text()
        return mime.packed(mime.ITEM, [self.character_id, self.key, place, name])

    def _roll_call(self, card: ItemCard) -> ActionCall:
        name = card.name.text()
        params = self._system.actions[self._rolls].params_for(self.key, name)
        return ActionCall(self._rolls, self.character_id, None, params)

    def _use(self, card: ItemCard) -> None:
        """Open the card of the action that takes an item."""
        campaign = self._live.campaign
        wanted = self.key, card.name.text()
        for deed in repertoire(campaign, self.character_id):
            if (deed.list_key, deed.item) == wanted:
                begin_deed(campaign, self._focus, self.character_id, deed)
                return
        self._live.refused.emit(f"No action takes {wanted[1]}.")

    def _drag(self, card: ItemCard) -> None:
        drag = QDrag(self)
        drag.setMimeData(self.dragged(self.cards.index(card)))
        drag.setPixmap(card.name.grab().copy(0, 0, 140, 30))
        drag.exec(Qt.DropAction.CopyAction)

    def _list_takers(self, card: ItemCard) -> None:
        """Fill an item's Give menu with the other heroes, and all who are on the scene."""
        campaign = self._live.campaign
        menu = card.takers
        clear_menu(menu)
        heroes = [each.id for each in campaign.find(Character, role="hero")]
        present = [token.character_id for token in self._focus.tokens]
        item = campaign.sheet(self.character_id).items(self.key)[self.cards.index(card)]
        counts: dict[QMenu, int | None] = {menu: None}
        if isinstance(item, Item) and count_of(item) > 1:
            counts[menu.addMenu("Only one to")] = 1
            menu.addSeparator()
        for listing, count in counts.items():
            for taker in dict.fromkeys(heroes + present):
                if taker != self.character_id:
                    name = no_mnemonic(campaign.sheet(taker).name)
                    listing.addAction(name, partial(self._give, card, taker, count))

    def _give(self, card: ItemCard, taker: int, count: int | None) -> None:
        place = self.cards.index(card)
        self._live.do(give_item, self.character_id, self.key, place, taker, count)

    def _recount(self, card: ItemCard, by: int) -> None:
        self._live.do(change_count, self.character_id, self.key, self.cards.index(card), by)

    def _stored_items(self) -> list[Mapping[str, Any]]:
        sheet = self._live.campaign.sheet(self.character_id)
        return [item.stored for item in sheet.items(self.key)]

    def _add(self, preset: Mapping[str, Any]) -> None:
        name = {"name": default(self._field.fields["name"])} if "name" in self._field.fields else {}
        self._live.do(add_item, self.character_id, self.key, {**name, **preset})
        # A preset that is only a name leaves the rest to be filled in.
        if not self.cards or not preset.keys() <= {"name"}:
            return
        unfilled = [each for key, each in self.cards[-1].form.editors.items() if key not in preset]
        if unfilled:
            self.cards[-1].set_open(True)
            unfilled[0].widget.setFocus(Qt.FocusReason.TabFocusReason)

    def _take_in_hand(self, card: ItemCard) -> None:
        self._live.do(take_in_hand, self.character_id, self.key, self.cards.index(card))
        self.display(self._live.campaign.sheet(self.character_id))

    def _remove(self, card: ItemCard) -> None:
        self.commit()
        self._live.do(remove_item, self.character_id, self.key, self.cards.index(card))

    def _change(self, card: ItemCard, key: str, text: str) -> None:
        """Save text typed in a field of an item, or show on its card why that was refused."""
        if card not in self.cards or not self._live.campaign.has_sheet(self.character_id):
            return
        place = self.cards.index(card)
        items = self._stored_items()
        if place >= len(items):
            return
        try:
            field = self._field.fields[key]
            if text.strip() or not (field.formula or field.start):
                items[place] = {**items[place], key: read_field(field, text)}
            else:  # back to its formula
                items[place] = {name: each for name, each in items[place].items() if name != key}
            set_list(self._live.campaign, self.character_id, self.key, items)
        except Refusal as refusal:
            self.display(self._live.campaign.sheet(self.character_id))
            card.problem.say(str(refusal))
