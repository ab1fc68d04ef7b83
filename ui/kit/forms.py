"""Parts of small forms."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLayout, QSpinBox, QWidget

from rules.sheets.fields import read_number
from ui.kit.widgets import Label, LineEntry, no_mnemonic


def number_entry(name: str, placeholder: str = "", width: int = 46) -> LineEntry:
    entry = LineEntry(name, placeholder=placeholder)
    entry.setFixedWidth(width)
    return entry


def typed_number(entry: LineEntry, otherwise: float = 0) -> float:
    """Return the number in an entry, or `otherwise` if it is empty. Refuse other text."""
    text = entry.text().strip()
    return float(read_number(text, entry.accessibleName(), whole=False)) if text else otherwise


def spin(name: str, least: int, most: int, value: int) -> QSpinBox:
    """Return a spin box with an accessible name."""
    box = QSpinBox(minimum=least, maximum=most, value=value)
    box.setAccessibleName(name)
    return box


def tick(text: str, on: bool = False) -> QCheckBox:
    """Return a check box."""
    box = QCheckBox(no_mnemonic(text))
    box.setChecked(on)
    return box


def combo(name: str, labels: Mapping[Any, str], chosen: Any = None) -> QComboBox:
    """Return a drop-down list of values by their labels, set to `chosen` or else the first."""
    box = QComboBox()
    box.setAccessibleName(name)
    for value, label in labels.items():
        box.addItem(label, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))
    return box


def form_of(*parts: QWidget | tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Return a form of (label, field) rows. A widget alone is labelled with its accessible name."""
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for part in parts:
        label, field = part if isinstance(part, tuple) else (part.accessibleName(), part)
        form.addRow(Label(label, "muted"), field)
    return form
