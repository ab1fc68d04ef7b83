"""A section of single values, as tiles or as rows."""

from functools import lru_cache, partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from rules.errors import Refusal
from rules.numbers import show_number
from rules.schema.system import Section, System
from rules.sheets.sheet import Sheet
from rules.sheets.values import Problem, applies
from ui.controls.field_editors import Choice, FieldEditor, WrappingEntry
from ui.controls.ticks_editor import TicksEditor
from ui.features.sheet.part import SheetPart, on_the_scene
from ui.features.sheet.roller import SheetRoller
from ui.kit.fitted_rows import FittedRows
from ui.kit.widgets import Label, LineEntry, column, framed, growing, icon_button, row, styled, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.damage import deal, is_for_an_action
from vtt.operations.sheets import type_value
from vtt.records.log import ActionCall

_ADJUSTS = "Type -7 or +3 to adjust it, 12 or =-3 to set it."
_BUTTON_WIDTH = 22  # of the die or the reset button in a tile
_TEXT_MARGINS = 10  # that a tile and its entry have around a value


@lru_cache(maxsize=1)  # each block of a sheet asks in turn
def _problems_of(sheet: Sheet) -> list[Problem]:
    return sheet.problems()


class ValuesPart(SheetPart):
    """The editors of a section's single fields, with its budgets and problems."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, system: System, section: Section, keys: list[str]
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._section = section
        self._sheet: Sheet | None = None
        self._refusal: tuple[str, str] | None = None  # a key, and why what was typed was not kept
        self.editors = {key: FieldEditor(key, system.fields[key], system, self) for key in keys}
        self._frames: dict[str, QFrame] = {}
        self._labels: dict[str, Label] = {}
        self._words: dict[str, Label] = {}
        self._resets: dict[str, QToolButton] = {}
        self.budgets = {key: Label(role="muted") for key in section.budgets}
        self.rollers = {
            key: SheetRoller(live, focus, partial(self._roll_call, key))
            for key in keys
            if section.rolls
        }
        self.problems = Label(role="problem", wrap=True)
        self._tiles = FittedRows(section.columns) if section.style == "tiles" else None
        rows = column(spacing=5)
        for editor in self.editors.values():
            frame = self._make_frame(editor)
            if self._tiles:
                frame.setParent(self._tiles)
                frame.hide()
            else:
                rows.addWidget(frame)
            editor.pick_among(partial(on_the_scene, live, focus))
            editor.typed.connect(self._save_typed)
            editor.typing.connect(self._preview)
            if isinstance(editor.widget, LineEntry):
                editor.widget.returnPressed.connect(focus.map_wanted)
                editor.widget.escaped.connect(focus.map_wanted)
                editor.widget.escaped.connect(self._show_saved)
                editor.widget.focus_changed.connect(self._explain)
            elif isinstance(editor.widget, WrappingEntry):
                editor.widget.entered.connect(focus.map_wanted)
            elif isinstance(editor.widget, TicksEditor):
                editor.widget.left.connect(focus.map_wanted)
            elif isinstance(editor.widget, Choice):
                # Or the map's next shortcut would pick another choice by its first letter.
                editor.widget.picked_by_mouse.connect(focus.map_wanted)
        layout = column(self._tiles or rows, self.problems, spacing=2)
        if section.title or section.budgets:
            budgets = column(*self.budgets.values(), spacing=0)
            head = (Label(section.title, "section"), None) if section.title else ()
            layout.insertLayout(0, row(*head, budgets))
        self.setLayout(layout)

    def display(self, sheet: Sheet) -> None:
        """Show the values, and mark those that are typed over, altered or against the rules."""
        if self._sheet and self._sheet.who.id != sheet.who.id:
            self._refusal = None
        self._sheet = sheet
        found = [(problem.key, problem.message) for problem in _problems_of(sheet)]
        if self._refusal:
            found.append(self._refusal)
        problems = [(key, why) for key, why in found if key in self.editors or key in self.budgets]
        self.problems.say("\n".join(message for _, message in problems))
        for key, editor in self.editors.items():
            editor.display(sheet)
            over = sheet.typed_over(key)
            self._frames[key].setVisible(applies(editor.field.show, sheet))
            self._resets[key].setVisible(over)
            written = f" ({sheet.as_written.value(key)})" if sheet.altered(key) else ""
            self._labels[key].setText(editor.field.label + written)
            if key in self._words:
                self._words[key].setText(editor.field.words.get(str(sheet.value(key)), ""))
            editor.widget.setToolTip(tip(self._explanation_of(sheet, key)))
            if self._section.style == "tiles":
                styled(self._frames[key], "troubled" if key in dict(problems) else "card")
                styled(editor.widget, "over" if over or sheet.altered(key) else "tile")
        if self._tiles:
            shown = [key for key, frame in self._frames.items() if not frame.isHidden()]
            self._tiles.arrange({self._frames[key]: self._tile_width(key) for key in shown})
        self._show_budgets(sheet)
        self.setVisible(
            bool(problems or self.budgets) or not all(map(QWidget.isHidden, self._frames.values()))
        )
        if any(editor.widget.hasFocus() for editor in self.editors.values()):
            self._explain()

    def commit(self) -> None:
        for editor in self.editors.values():
            editor.commit()

    def _make_frame(self, editor: FieldEditor) -> QWidget:
        """Return the tile or the row that holds an editor, its label and its reset button."""
        reset = icon_button(
            "restore", "Back to the formula", partial(self._save_typed, editor.key, "")
        )
        reset.setObjectName("reset")
        label = growing(Label(editor.field.label, "muted"))
        self._labels[editor.key] = label
        if self._section.style == "tiles":
            frame = self._make_tile(editor, label, reset)
        elif editor.field.type == "notes":
            frame = framed(row(editor.widget, reset))
        else:
            frame = framed(row(label, growing(editor.widget), reset))
        self._frames[editor.key] = frame
        self._resets[editor.key] = reset
        return growing(frame)

    def _make_tile(self, editor: FieldEditor, label: Label, reset: QToolButton) -> QFrame:
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        label.setObjectName("tile_label")
        if isinstance(editor.widget, LineEntry):
            editor.widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
        elif isinstance(editor.widget, TicksEditor):
            editor.widget.centred = True
        value = row(growing(editor.widget), reset, spacing=0)
        if roller := self.rollers.get(editor.key):
            roller.setAccessibleName(f"Roll {editor.field.label}")
            value.insertSpacing(0, _BUTTON_WIDTH)
            value.addWidget(roller)
            value.addSpacing(2)
        tile = column(label, value, spacing=0, margins=(0, 1))
        if any(each.field.words for each in self.editors.values()):
            word = growing(Label(role="muted"))
            word.setAlignment(Qt.AlignmentFlag.AlignCenter)
            word.setObjectName("tile_word")
            tile.addWidget(word)
            self._words[editor.key] = word
        return framed(tile, "card")

    def _tile_width(self, key: str) -> int:
        """Return the width in which a tile shows its label, its value and its word whole."""
        editor = self.editors[key].widget
        editor.ensurePolished()
        if isinstance(editor, LineEntry):
            value = editor.fontMetrics().horizontalAdvance(editor.text()) + _TEXT_MARGINS
        elif isinstance(editor, TicksEditor):
            value = editor.minimumSizeHint().width() + _TEXT_MARGINS
        else:
            value = editor.sizeHint().width()
        if key in self.rollers:
            value += 2 * _BUTTON_WIDTH
        if not self._resets[key].isHidden():
            value += _BUTTON_WIDTH
        labels = [each[key] for each in (self._labels, self._words) if key in each]
        return max(value, *(label.sizeHint().width() + 4 for label in labels))

    def _roll_call(self, key: str) -> ActionCall:
        action = self._live.campaign.game.system.actions[self._section.rolls]
        return ActionCall(self._section.rolls, self.character_id, None, action.params_for(key))

    def _explanation_of(self, sheet: Sheet, key: str) -> str:
        """Return how a field comes by its value, or else its help."""
        field = sheet.specs[key]
        if altered := sheet.altered(key):
            return altered
        if field.formula is None:
            return self.editors[key].help or (_ADJUSTS if sheet.runs_down(key) else "")
        if sheet.typed_over(key):
            return f"Typed over. The rules give {sheet.explain(key)}"
        return sheet.explain(key)

    def _explain(self) -> None:
        """Emit the explanation of the field that has the keyboard, or "" if none has."""
        keys = (
            key
            for key, editor in self.editors.items()
            if isinstance(editor.widget, LineEntry) and editor.widget.hasFocus()
        )
        key = next(keys, None)
        self.explained.emit(self._explanation_of(self._sheet, key) if self._sheet and key else "")

    def _show_budgets(self, sheet: Sheet) -> None:
        for key, shown in self.budgets.items():
            held = sheet.is_held_to(key)
            try:
                spent, limit = sheet.budget(key)
            except Refusal:
                shown.say("")  # the problem below says why
                continue
            budget = sheet.game.system.budgets[key]
            text = f"{budget.label}: {show_number(spent)}"
            if held:
                text += f" of {show_number(limit)}"
                if spent < limit:
                    text += f" · {show_number(limit - spent)} left"
            shown.say(text if held or budget.when is None else "")
            styled(shown, "problem" if held and spent > limit else "muted")

    def _save_typed(self, key: str, text: str) -> None:
        campaign = self._live.campaign
        if not campaign.has_sheet(self.character_id):
            return
        self._refusal = None
        if is_for_an_action(campaign.sheet(self.character_id), key, text):
            self._live.play(
                partial(deal, campaign, self._focus.scene_id, [self.character_id], text)
            )
        else:
            try:
                type_value(campaign, self.character_id, key, text)
            except Refusal as refusal:
                self._refusal = key, str(refusal)
        self._show_saved()

    def _preview(self, key: str, text: str) -> None:
        """Have the whole sheet shown as it would be with this text, without saving it."""
        self._refusal = None
        sheet = self._live.campaign.sheet(self.character_id)
        try:  # what an action will make of it is not known yet
            is_unknown = is_for_an_action(sheet, key, text)
            self.previewed.emit(sheet if is_unknown else sheet.with_typed(key, text))
        except Refusal:
            self._show_saved()  # half typed

    def _show_saved(self) -> None:
        self.previewed.emit(self._live.campaign.sheet(self.character_id))
