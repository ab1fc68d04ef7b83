"""A list on the sheet, such as abilities or gear: a card for each item, which opens to edit."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu

from rules.dice.values import show_value
from rules.errors import Refusal
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.fields import default, read_field
from rules.sheets.gear import count_of
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item, Values, applies, can_pick, item_problems, item_summary
from ui.controls.deed_chips import begin_deed
from ui.controls.field_editors import Candidates, FieldEditor, FieldForm
from ui.features.sheet.part import SheetPart, on_the_scene
from ui.features.sheet.roller import SheetRoller
from ui.kit import mime, theme
from ui.kit.widgets import (
    Label,
    button,
    clear_menu,
    column,
    framed,
    growing,
    icon_button,
    no_mnemonic,
    row,
    styled,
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

_RECOUNTS = ("plus", "One more", 1), ("minus", "One fewer", -1)


class ItemCard(QFrame):
    """One item of a list: its name, summary and buttons, over a form that opens to edit it.

    Its clocks and boxes are not in the form, so that they can be ticked while that is shut. The
    form is made when it is first wanted, since a spell has dozens of fields.
    """

    drag_started = Signal()
    recounted = Signal(int)  # by how many its stack is to change
    typed = Signal(str, str)  # the key of one of the item's fields, and the text

    def __init__(
        self, field: Field, system: System, roller: SheetRoller | None, candidates: Candidates
    ) -> None:
        super().__init__()
        self._field = field
        self._system = system
        self._candidates = candidates
        self._item: Values | None = None
        self._is_open = False
        self.roller = roller
        self.name = Label(
            role="strong", wrap=bool(field.stacks)
        )  # whose buttons leave it little room
        self._summary = Label(role="muted", wrap=True)
        self.problem = Label(role="problem", wrap=True)
        drawn = {key: each for key, each in field.fields.items() if each.style}
        self.ticks = {key: FieldEditor(key, each, system, self) for key, each in drawn.items()}
        self._tick_rows: dict[str, QFrame] = {}
        self.opener = icon_button(
            "pencil-outline", "Edit", lambda: self.set_open(not self._is_open)
        )
        self.remover = icon_button("close", "Remove", lambda: None)
        words = column(growing(self.name), growing(self._summary), spacing=0)
        self.takers = QMenu(self)
        giving = icon_button(
            "account-arrow-right-outline", "Give to… Or drag it onto a token.", self.takers
        )
        if not field.carried:
            giving.hide()
        head = row(words, giving, self.opener, self.remover, spacing=2)
        self.holder = icon_button("hand-back-right", "Take it in hand", lambda: None)
        self.holder.setCheckable(True)
        if field.held:
            head.insertWidget(1, self.holder)
        for icon, hint, by in _RECOUNTS if field.stacks else ():
            head.insertWidget(1, icon_button(icon, hint, partial(self.recounted.emit, by)))
        if roller:
            head.insertWidget(1, roller)
        self.user = icon_button("play", "Use it", lambda: None)
        if field.headings:
            head.insertWidget(1, self.user)
        for key, editor in self.ticks.items():
            editor.typed.connect(self.typed)
            label = [Label(editor.field.label, "muted")] if len(drawn) > 1 else []
            self._tick_rows[key] = framed(row(*label, editor.widget))
            if editor.field.style == "clock" and not label:
                head.insertWidget(0, self._tick_rows[key])
            else:
                words.addWidget(self._tick_rows[key])
        head.setStretchFactor(words, 1)
        self._column = column(head, self.problem, spacing=4, margins=(9, 6))
        self.setLayout(self._column)

    @cached_property
    def form(self) -> FieldForm:
        fields = {key: each for key, each in self._field.fields.items() if not each.style}
        form = FieldForm(fields, self._system)
        form.typed.connect(self.typed)
        for editor in form.editors.values():
            editor.pick_among(self._candidates)
        form.hide()
        self._column.addWidget(form)
        return form

    def shut(self) -> None:
        """Save what is half typed in the form, and close it."""
        if self._is_open:
            self.form.commit()
            self.set_open(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()  # or the moves of a drag would go elsewhere

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Use a power at a click on its name or summary."""
        is_click = event.button() == Qt.MouseButton.LeftButton and not self._is_open
        if is_click and self.user.isVisible() and self.rect().contains(event.position().toPoint()):
            self.user.click()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._field.carried and event.buttons() & Qt.MouseButton.LeftButton:
            self.drag_started.emit()

    def set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        if is_open and self._item:
            self.form.display(self._item)
        self.form.setVisible(is_open)
        self.opener.setIcon(theme.icon("chevron-up" if is_open else "pencil-outline"))

    def display(self, item: Values) -> None:
        """Show an item's values, and what is wrong with them."""
        self.name.setText(item.name)
        self.user.setAccessibleName(f"Use {item.name}")
        if self.roller:
            self.roller.setAccessibleName(f"Roll {item.name}")
        self.holder.setChecked(bool(self._field.held and item.value(self._field.held)))
        self._item = item
        if self._is_open:
            self.form.display(item)
        for key, editor in self.ticks.items():
            editor.display(item)
            self._tick_rows[key].setVisible(applies(editor.field.show, item))
        try:
            problems = item_problems(self._field, item)
            self._summary.say(item_summary(self._field, item))
        except Refusal as refusal:
            problems = [str(refusal)]
        self.problem.say("\n".join(problems))
        styled(self, "troubled" if problems else "card")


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
            card = self.cards.pop()
            card.hide()
            card.deleteLater()
        for place in range(len(self.cards), len(items)):
            self._add_card(place)
        for card, item in zip(self.cards, items, strict=True):
            card.display(item)
            if card.roller:
                card.roller.setVisible(can_pick(self._system.actions[self._rolls], self.key, item))
        self._empty.setVisible(not items)

    def _add_card(self, place: int) -> None:
        roller = None
        if self._rolls:
            roller = SheetRoller(self._live, self._focus, partial(self._roll_call, place))
        candidates = partial(on_the_scene, self._live, self._focus)
        card = ItemCard(self._field, self._system, roller, candidates)
        card.typed.connect(partial(self._change, place))
        card.remover.clicked.connect(partial(self._remove, place))
        card.holder.clicked.connect(partial(self._take_in_hand, place))
        card.user.clicked.connect(partial(self._use, place))
        card.recounted.connect(partial(self._recount, place))
        card.drag_started.connect(partial(self._drag, place))
        card.takers.aboutToShow.connect(partial(self._list_takers, place))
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
        return mime.packed(mime.ITEM, [self.character_id, self.key, place])

    def _roll_call(self, place: int) -> ActionCall:
        name = self.cards[place].name.text()
        params = self._system.actions[self._rolls].params_for(self.key, name)
        return ActionCall(self._rolls, self.character_id, None, params)

    def _use(self, place: int) -> None:
        """Open the card of the action that takes an item."""
        campaign = self._live.campaign
        wanted = self.key, self.cards[place].name.text()
        for deed in repertoire(campaign, self.character_id):
            if (deed.list_key, deed.item) == wanted:
                begin_deed(campaign, self._focus, self.character_id, deed)
                return
        self._live.refused.emit(f"No action takes {wanted[1]}.")

    def _drag(self, place: int) -> None:
        drag = QDrag(self)
        drag.setMimeData(self.dragged(place))
        drag.setPixmap(self.cards[place].name.grab().copy(0, 0, 140, 30))
        drag.exec(Qt.DropAction.CopyAction)

    def _list_takers(self, place: int) -> None:
        """Fill an item's Give menu with the other heroes, and all who are on the scene."""
        campaign = self._live.campaign
        menu = self.cards[place].takers
        clear_menu(menu)
        heroes = [each.id for each in campaign.find(Character, role="hero")]
        present = [token.character_id for token in self._focus.tokens]
        item = campaign.sheet(self.character_id).items(self.key)[place]
        counts: dict[QMenu, int | None] = {menu: None}
        if isinstance(item, Item) and count_of(item) > 1:
            counts[menu.addMenu("Only one to")] = 1
            menu.addSeparator()
        for listing, count in counts.items():
            for taker in dict.fromkeys(heroes + present):
                if taker != self.character_id:
                    name = no_mnemonic(campaign.sheet(taker).name)
                    listing.addAction(name, partial(self._give, place, taker, count))

    def _give(self, place: int, taker: int, count: int | None) -> None:
        self._live.do(give_item, self.character_id, self.key, place, taker, count)

    def _recount(self, place: int, by: int) -> None:
        self._live.do(change_count, self.character_id, self.key, place, by)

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

    def _take_in_hand(self, place: int) -> None:
        self._live.do(take_in_hand, self.character_id, self.key, place)
        self.display(self._live.campaign.sheet(self.character_id))

    def _remove(self, place: int) -> None:
        self.commit()
        self._live.do(remove_item, self.character_id, self.key, place)

    def _change(self, place: int, key: str, text: str) -> None:
        """Save text typed in a field of an item, or show on its card why that was refused."""
        if not self._live.campaign.has_sheet(self.character_id):
            return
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
            self.cards[place].problem.say(str(refusal))
