"""Asks the GM how a note is to be worded for the players, where that is in doubt."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from ui.kit.widgets import no_mnemonic, passing_menu
from ui.state.live_campaign import LiveCampaign
from vtt.records.notes import Note
from vtt.secrecy.notes import for_players

_SAMPLE = 24  # characters to each side of a word in doubt


def word_for_players(
    live: LiveCampaign, parent: QWidget, note: Note, verb: str, then: Callable[[str], object]
) -> None:
    """Call `then` with a note's text, less its secrets. `verb` says what that does with it.

    Whether "the wolf" in it means the disguised Wolf, only the GM can say, so the GM is asked.
    """
    disguised = for_players(live.campaign, note.text, any_case=True)
    as_written = for_players(live.campaign, note.text, any_case=False)
    if not as_written:
        live.refused.emit("That note has nothing that is not secret.")
    elif disguised == as_written:
        then(as_written)
    else:
        menu = passing_menu(parent)
        pairs = enumerate(zip(disguised, as_written, strict=False))
        start = next((place for place, (one, other) in pairs if one != other), 0)
        for words in (as_written, disguised):
            sample = " ".join(words[max(0, start - _SAMPLE) : start + _SAMPLE].split())
            menu.addAction(no_mnemonic(f"{verb} it with “…{sample}…”"), partial(then, words))
        menu.popup(QCursor.pos())
