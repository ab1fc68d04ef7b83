"""Telling the GM how an import fared."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from ui.kit.widgets import Label, button, column, framed, row, scrolled
from vtt.importers.reading import with_full_stop
from vtt.operations.imports import ImportResult
from vtt.text.key_names import native_keys

_MOST_CARDS = 200
_MOST_REMARKS = 30  # on one card


class ImportReport(QDialog):
    """Lists how each file of an import fared, the failures first."""

    def __init__(self, results: list[ImportResult], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("What was imported")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        worst_first = sorted(results, key=lambda each: not each.failed)
        cards: list[QWidget] = [_card(each) for each in worst_first[:_MOST_CARDS]]
        if len(results) > _MOST_CARDS:
            cards.append(Label(f"And {len(results) - _MOST_CARDS:,} more.", "muted"))
        came = sum(not each.failed for each in results)
        of_one = "What came in" if came else "Nothing came in"
        head = Label(f"{came} of {len(results)} came in" if len(results) > 1 else of_one, "heading")
        hint = (
            native_keys("Ctrl+E lists all scenes.") if any(each.scene for each in results) else ""
        )
        foot = row(Label(hint, "muted"), None, button("Close", self.close, "primary"))
        self.setLayout(column(head, scrolled(column(*cards, None)), foot, margins=(14, 12)))
        remarks = sum(len(each.remarks) for each in results)
        self.resize(620, min(560, 150 + 70 * len(results) + 24 * remarks))


def as_sentence(remark: str) -> str:
    """Return a remark with a full stop, and a capital unless it starts with a file's name."""
    first_word = remark.split(maxsplit=1)[0]
    start = remark[0] if "." in first_word else remark[0].upper()
    return with_full_stop(start + remark[1:])


def _card(result: ImportResult) -> QWidget:
    remarks = [as_sentence(each) for each in result.remarks[:_MOST_REMARKS]]
    if len(result.remarks) > _MOST_REMARKS:
        remarks.append(f"And {len(result.remarks) - _MOST_REMARKS:,} more remarks.")
    lines = column(
        Label(result.name, "strong"),
        Label(result.said, "problem" if result.failed else "", wrap=True),
        *(Label(each, "accent", wrap=True) for each in remarks),
        spacing=2,
        margins=(10, 6),
    )
    return framed(lines, "card")
