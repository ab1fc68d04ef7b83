"""The form of a field, with the place on the sheet where it goes."""

from typing import Any

from PySide6.QtWidgets import QWidget

from rules.editing.draft import Draft
from rules.loading.spans import Path
from rules.schema.fields import Field
from rules.schema.system import Section, System
from rules.sheets.fields import NUMERIC
from rules.words import slug
from ui.kit.forms import combo, form_of, tick
from ui.kit.widgets import Label, row
from ui.system_editor.forms.part_form import KeyedForm, as_typed, formula_value, line
from ui.system_editor.forms.typed_values import field_value

_SHEET: Path = ("fields",)
_KINDS = {
    "integer": "A whole number",
    "number": "A number that may have a fraction",
    "flag": "Yes or no",
    "dice": "Dice, such as 2d6",
    "choice": "One of some choices",
    "text": "A line of text",
    "notes": "Several lines of text",
    "list": "A list of items, such as weapons",
    "numbers": "Several whole numbers",
    "character": "Another character",
}
_STYLES = {"": "A figure", "boxes": "Boxes to tick", "clock": "A clock"}
_EXAMPLES = {"dice": "such as d6", "choice": "the first choice", "numbers": "such as 3, 5"}
_NEW_SECTION, _NO_SECTION = "new", "none"
_ITEM_NAME = {"name": {"label": "Name", "type": "text", "default": "New item"}}


def _section_name(system: System, section: Section) -> str:
    labels = [system.fields[key].label for key in section.fields if key in system.fields]
    return f"{section.tab}: {section.title or ', '.join(labels[:3]) + '…' * (len(labels) > 3)}"


class FieldForm(KeyedForm):
    """A field of the sheet or of a list's items, or a house rule."""

    def __init__(
        self,
        parent: QWidget,
        draft: Draft,
        home: Path = _SHEET,
        key: str | None = None,
        kind: str = "integer",
    ) -> None:
        super().__init__(parent, draft, home, key)
        old = self.old
        self._homes: dict[str, Path] = {}  # of the places that are not on the sheet
        self.kind = combo("Kind", _KINDS, old.get("type", kind))
        self.choices = line("Choices", old.get("choices"), "such as small, medium, large")
        first = old.get("start", old.get("default"))
        self.first = self.formula_line("Starts as", first, "", "start")
        self.ticked = tick("Starts as yes", bool(old.get("default")))
        self.formula = self.formula_line(
            "Worked out as", old.get("formula"), "if it follows from others: type @", "formula"
        )
        self.least = self.formula_line("At least", old.get("min"), "no limit", "min")
        self.most = self.formula_line("At most", old.get("max"), "no limit", "max")
        self.drawn = combo("Drawn as", _STYLES, old.get("style"))
        self.carried = tick("Its items can change hands", old.get("carried", key is None))
        self.shown = self.formula_line("Shown only if", old.get("show"), "always", "show")
        self.help = line("Explanation", old.get("help"), "shown when the pointer rests on it")
        self.place = combo("Goes on", self._places(), draft.section_of(key) if key else None)
        if key and draft.section_of(key) is None:
            self.place.setCurrentIndex(self.place.findData(_NO_SECTION))
        self.heading = line("Heading", placeholder="none")
        self.tab = line("Tab", placeholder="Sheet")
        self._limits = row(self.least, Label("At most", "muted"), self.most)
        self._section = row(self.heading, Label("Tab", "muted"), self.tab)
        self._form = form_of(
            self.name,
            ("Key", self.key_row),
            self.kind,
            self.choices,
            self.first,
            ("", self.ticked),
            self.formula,
            ("At least", self._limits),
            self.drawn,
            ("", self.carried),
            self.place,
            ("Heading", self._section),
            self.shown,
            self.help,
        )
        self.lay_out("field", self._form)
        self.save_button.setDefault(True)
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self.place.currentIndexChanged.connect(self._follow_place)
        self.most.textChanged.connect(self._show_rows)
        self._follow_kind()

    def values(self) -> dict[str, Any]:
        kind = self.kind.currentData()
        choices = [slug(each) for each in self.choices.text().split(",") if slug(each)]
        if not self.choices.isModified():
            choices = self.old.get("choices", choices)
        is_number, is_list = kind in NUMERIC, kind == "list"
        is_counted = kind == "integer" and self.most.text().strip()
        return {
            "label": self.name.text().strip(),
            "type": None if kind == "integer" else kind,
            "choices": choices if kind == "choice" else None,
            **self._first_value(Field(label="Starts as", type=kind, choices=choices)),
            "formula": None if is_list else formula_value(self.formula),
            "min": formula_value(self.least) if is_number else None,
            "max": formula_value(self.most) if is_number else None,
            "style": (is_counted and self.drawn.currentData()) or None,
            "carried": (is_list and self.carried.isChecked()) or None,
            "show": formula_value(self.shown),
            "help": self.help.text().strip() or None,
            "fields": self.old.get("fields", _ITEM_NAME) if is_list else None,
            "presets": self.old.get("presets") if is_list else None,
        }

    def saved(self) -> tuple[Draft, Path]:
        draft, path = super().saved()
        if self.home != _SHEET:
            return draft, path
        place = self.place.currentData()
        if place == _NEW_SECTION:
            section = {
                "tab": self.tab.text().strip() or None,
                "title": self.heading.text().strip() or None,
                "style": "tiles" if self.kind.currentData() in NUMERIC else None,
                "fields": [path[-1]],
            }
            moved = draft.on_section(str(path[-1]), None)
            return moved.changed(("sheet", len(moved.system.sheet)), section), path
        return draft.on_section(str(path[-1]), None if place == _NO_SECTION else place), path

    def _first_value(self, field: Field) -> dict[str, Any]:
        """Return how it starts: as a value, or following a formula."""
        text = self.first.text().strip()
        kept = {key: self.old.get(key) for key in ("default", "start")}
        is_same_kind = field.type == self.old.get("type", "integer")
        if field.type == "flag":
            return {
                "default": self.ticked.isChecked() or None,
                "start": (is_same_kind and kept["start"]) or None,
            }
        if is_same_kind and text == as_typed(self.old.get("start", kept["default"])).strip():
            return kept
        if field.type in ("list", "character"):
            return {"default": None, "start": None}
        if "@" in text:
            return {"default": None, "start": text}
        return {"default": field_value(field, text), "start": None}

    def _places(self) -> dict[int | str, str]:
        """Return where it can go. Only a new one can be made a house rule, or part of an item."""
        system = self.draft.system
        places: dict[int | str, str] = {
            place: _section_name(system, section)
            for place, section in enumerate(system.sheet)
            if section.style in ("rows", "tiles")
        }
        places |= {_NEW_SECTION: "A new section of the sheet", _NO_SECTION: "No sheet"}
        if self.old_path is None:
            for key, field in system.fields.items():
                if field.type == "list":
                    self._homes[f"Each item of {field.label}"] = ("fields", key, "fields")
            self._homes["The sheet that the campaign shares"] = ("shared", "fields")
            self._homes["The house rules"] = ("house_rules",)
        return places | {name: name for name in self._homes}

    def _follow_kind(self) -> None:
        kind = self.kind.currentData()
        if kind == "list" and self.old_path is None and self.home == _SHEET:
            self.place.setCurrentIndex(self.place.findData(_NEW_SECTION))
        example = "0, or a formula: type @" if kind in NUMERIC else _EXAMPLES.get(kind, "empty")
        self.first.setPlaceholderText(example)
        self._show_rows()

    def _follow_place(self) -> None:
        if self.old_path is None:
            self.home = self._homes.get(self.place.currentData(), _SHEET)
            self.suggest_key()
        self._show_rows()

    def _show_rows(self) -> None:
        """Show only what a field of this kind has."""
        kind = self.kind.currentData()
        show = self._form.setRowVisible
        show(self.choices, kind == "choice")
        show(self.first, kind not in ("flag", "list", "character"))
        show(self.ticked, kind == "flag")
        show(self.formula, kind not in ("list", "character", "notes"))
        show(self._limits, kind in NUMERIC)
        show(self.drawn, kind == "integer" and bool(self.most.text().strip()))
        show(self.carried, kind == "list")
        show(self.place, self.old_path is None or self.home == _SHEET)
        show(self._section, self.place.currentData() == _NEW_SECTION)
        self._form.activate()
        self.resize(self.width(), self.sizeHint().height())
