"""Installs the notes and the roll tables."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ui.features.notes.note_page import NotePage
from ui.features.notes.notes_pane import NotesPane
from ui.features.notes.tables_pane import TablesPane
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner
from ui.workspace.pending_edits import PendingEdit


def install(context: FeatureContext) -> None:
    """Add the Notes page, and the Tables page beside the dice."""
    notes = NotesPane(context.live, context.focus, context.canvas, context.commands)
    pane = context.docks.add_page(Corner.TOP_LEFT, "Notes", notes, notes.shelf, notes.page.name)
    notes.wanted.connect(partial(pane.reveal, notes))
    notes.page.show_wanted.connect(context.requests.show_note)
    notes.page.menu_filling.connect(context.requests.offer_sending)
    context.events.phones_changed.connect(notes.page.offer_sending)
    context.requests.pin_new_note.connect(notes.pin_new)
    _guard_unsaved_text(context, notes.page)

    tables = TablesPane(context.live, context.focus, context.canvas, context.commands)
    pane = context.docks.add_page(Corner.BOTTOM_RIGHT, "Tables", tables, tables.shelf)
    tables.wanted.connect(partial(pane.reveal, tables))


def _guard_unsaved_text(context: FeatureContext, page: NotePage) -> None:
    """Have the open note saved at closing, and carried over when the window is rebuilt."""

    def unsaved() -> list[str]:
        return [] if page.unsaved_text is None else [page.unsaved_text]

    def trouble() -> str:
        return f"Your note is not saved. {page.trouble}" if page.trouble else ""

    def carry_over(old_window: QWidget) -> None:
        old = old_window.findChild(NotePage)
        if old and old.note and old.unsaved_text is not None:
            context.focus.open(old.note)
            page.resume(old.unsaved_text)

    context.pending_edits.add(PendingEdit(save=page.commit, unsaved=unsaved, trouble=trouble))
    page.trouble_changed.connect(context.pending_edits.trouble_changed)
    context.events.rebuilt.connect(carry_over)
