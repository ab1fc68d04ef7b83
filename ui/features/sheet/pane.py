"""The sheet pane: lays out whatever the game's file describes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from rules.schema.system import Section, System
from rules.sheets.sheet import SHARED_ID, Sheet
from ui.features.sheet.actions import ActionsPart
from ui.features.sheet.conditions import ConditionsPart
from ui.features.sheet.creation import CreationGuide
from ui.features.sheet.header import SheetHeader
from ui.features.sheet.lists import ListPart
from ui.features.sheet.page import SheetPage
from ui.features.sheet.part import SheetPart
from ui.features.sheet.text import TextPart
from ui.features.sheet.values import ValuesPart
from ui.kit.pane import Pane
from ui.kit.widgets import Label, column, framed
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.text.key_names import native_keys

_NO_SHEET = "Select a token, or a character in the Library, to see its sheet."
_PROP_HAS_NO_SHEET = native_keys(
    "A prop has no sheet. Shift+T sets its size, and whether it is in the way."
)


class SheetPane(Pane):
    """The pane with the selected character's sheet, made of a part for each section.

    In a game with a shared sheet, that is its last tab, whoever is selected.
    """

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QWidget | None = None) -> None:
        super().__init__("Sheet", parent)
        self._live = live
        self._focus = focus
        self.header = SheetHeader(live, focus)
        self.guide = CreationGuide()
        self.guide.action_wanted.connect(self._fill_in)
        self.guide.field_wanted.connect(self._go_to)
        self.parts: list[SheetPart] = [self.header, self.guide]
        self._sheet_pages: list[SheetPage] = []
        # It floats, so that its coming and going never moves a field under the pointer.
        self.explanation = Label(role="bubble", wrap=True)
        self.explanation.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._hint = Label(role="muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(20)
        self.header.setContentsMargins(10, 2, 10, 0)
        whole = column(self.header, self.guide, self.pages, self._hint, spacing=2)
        whole.setStretchFactor(self._hint, 1)
        self.holder.hold(framed(whole))
        self.parts += self._add_pages(live.campaign.game.system)
        self._character_parts = list(self.parts)
        self.shared_page: QWidget | None = None
        shared = live.campaign.sheet(SHARED_ID)
        if shared.specs:
            for part in self._add_pages(shared.game.system):
                part.character_id = SHARED_ID
                self.parts.append(part)
            self.shared_page = self.pages.widget(self.pages.count() - 1)
        self.explanation.setParent(self)
        self.explanation.hide()
        focus.character_changed.connect(self._switch_character)
        focus.sheet_wanted.connect(self._take_keyboard)
        live.characters_changed.connect(self._characters_changed)
        live.settings_changed.connect(self._refresh)
        self.pages.currentChanged.connect(self._arrange)
        self._switch_character()

    def commit(self) -> None:
        """Save whatever is half typed in any part."""
        for part in self.parts:
            part.commit()

    def _add_pages(self, system: System) -> list[SheetPart]:
        """Add a page for each tab of a sheet, and return the parts that are on them."""
        parts = []
        tabs: dict[str, SheetPage] = {}
        # Each page is in its place before it is filled, so that its parts are styled only once.
        for title in dict.fromkeys(section.tab for section in system.sheet):
            tabs[title] = SheetPage(self)
            self.add_page(title, tabs[title].area)
        for section in system.sheet:
            for part in self._parts_of(system, section):
                parts.append(part)
                part.previewed.connect(self._display)
                part.explained.connect(self._explain)
                tabs[section.tab].add(part)
        for page in tabs.values():
            page.column.addStretch(1)
            self._sheet_pages.append(page)
        return parts

    def _parts_of(self, system: System, section: Section) -> list[SheetPart]:
        if section.style == "conditions":
            return [ConditionsPart(self._live)]
        if section.style == "actions":
            return [ActionsPart(self._live, self._focus, section)]
        if section.style == "text":
            return [TextPart(self._live, self._focus, section)]
        fields = system.fields
        single = [key for key in section.fields if fields[key].type != "list"]
        parts: list[SheetPart] = []
        if single:
            parts.append(ValuesPart(self._live, self._focus, system, section, single))
        for key in section.fields:
            if key not in single:
                parts.append(ListPart(self._live, self._focus, system, key, section.rolls))
        return parts

    def _switch_character(self) -> None:
        """Save what was typed for the last character, and show the one now selected."""
        self.commit()
        chosen = self._focus.character_id
        for part in self._character_parts:
            part.character_id = chosen or 0
        self._arrange()

    @property
    def _shows_shared(self) -> bool:
        return self.shared_page is not None and self.pages.currentWidget() is self.shared_page

    def _arrange(self) -> None:
        """Show what suits the tab and the selection: a header and pages, or a hint."""
        chosen = self._focus.character_id
        self.guide.hide()
        self.explanation.hide()
        self.header.setVisible(chosen is not None and not self._shows_shared)
        creature = chosen is not None and not self._live.campaign.sheet(chosen).who.prop
        self.pages.setVisible(creature or self._shows_shared)
        self._hint.setText(_NO_SHEET if chosen is None else _PROP_HAS_NO_SHEET)
        self._hint.setVisible(self.pages.isHidden())
        self._refresh()

    def _characters_changed(self, character_ids: set[int]) -> None:
        # A field shows the name of whomever it names, and that may be what has changed.
        if self._focus.character_id in character_ids or self._live.campaign.game.character_names:
            self._refresh()

    def _refresh(self) -> None:
        if self._focus.character_id is not None:
            self._display(self._live.campaign.sheet(self._focus.character_id))
        if self.shared_page is not None:
            self._display(self._live.campaign.sheet(SHARED_ID))

    def _display(self, sheet: Sheet) -> None:
        # While switching, the last character's half-typed value is kept but not shown again.
        for part in (self.header, self.guide):
            if part.character_id == sheet.who.id:
                part.display(sheet)
        for page in self._sheet_pages:
            page.display(sheet)
        if self._shows_shared:
            self.guide.hide()

    def _explain(self, text: str) -> None:
        """Show `text` in a bubble under the field that has the keyboard."""
        self.explanation.say(text)
        field = self.focusWidget()
        if text and field:
            width = self.width() - 20
            top = field.mapTo(self, field.rect().bottomLeft()).y() + 7
            self.explanation.setGeometry(10, top, width, self.explanation.heightForWidth(width))
            self.explanation.raise_()

    def _fill_in(self, action: str, key: str) -> None:
        """Show the list `key`, and open the card of the action that fills it in."""
        for part in self._character_parts:
            if isinstance(part, ListPart) and part.key == key:
                self._reveal_part(part)
        self._focus.take_aim(Aim(self.guide.character_id, None, action))

    def _go_to(self, key: str) -> None:
        """Bring the field `key` into view, ready for a value or a new item."""
        for part in self._character_parts:
            if isinstance(part, ListPart) and part.key == key:
                self._reveal_part(part)
                part.offer()
            elif isinstance(part, ValuesPart) and key in part.editors:
                self._reveal_part(part)
                part.editors[key].widget.setFocus(Qt.FocusReason.TabFocusReason)

    def _reveal_part(self, part: SheetPart) -> None:
        for page in self.pages.findChildren(QScrollArea):
            if page.isAncestorOf(part):
                self.reveal(page)
                page.ensureWidgetVisible(part)
                bar = page.verticalScrollBar()
                bar.setValue(min(bar.value(), part.y()))  # of a tall one, its top

    def _take_keyboard(self, name_first: bool) -> None:
        """Put the focus on the character's name, or on the first value."""
        self.reveal(self.pages.widget(0))
        self.activateWindow()
        parts = [part for part in self._character_parts if isinstance(part, ValuesPart)]
        widgets = [editor.widget for part in parts for editor in part.editors.values()]
        first = self.header.name if name_first or not widgets else widgets[0]
        first.setFocus(Qt.FocusReason.TabFocusReason)
