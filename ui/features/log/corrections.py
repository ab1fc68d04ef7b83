"""Playing a logged roll again: with a die corrected, a result changed, or luck spent."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QFormLayout, QWidget

from rules.actions.answers import Answer
from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.sheets.fields import read_number
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.popup import Popup
from ui.kit.widgets import (
    Label,
    LayoutPart,
    LineEntry,
    column,
    no_mnemonic,
    passing_menu,
    scrolled,
    tip,
)
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.corrections import correct_entry
from vtt.queries.corrections import can_correct, corrected_answers, open_offers
from vtt.queries.situations import rolls_real_dice
from vtt.records.log import LogEntry


class Corrections(QObject):
    """The commands and the form that correct a logged roll or spend luck on it."""

    def __init__(self, live: LiveCampaign, focus: Focus, commands: Commands, pane: QWidget) -> None:
        super().__init__(pane)
        self._live = live
        self._focus = focus
        self._pane = pane
        commands.add(
            Command(
                "correct_last",
                "Correct the last roll…",
                self._correct_last,
                ("E",),
                enabled=self._last_roll,
                menu=menus.EDIT_HISTORY,
            ),
            Command(
                "offers",
                "Spend luck on the last roll…",
                self._list_offers,
                ("K",),
                enabled=self._last_offers,
                menu=menus.EDIT_HISTORY,
            ),
        )

    @property
    def _popup_corner(self) -> QPoint:
        return self._pane.mapToGlobal(self._pane.rect().topRight())

    def _last_roll(self) -> LogEntry | None:
        """Return the newest entry that stands and has dice or rulings to correct."""
        standing = self._live.campaign.newest(LogEntry, 40, undone=False, corrected=False)
        return next((entry for entry in standing if entry.replay and entry.replay.answers), None)

    def _replay(
        self, entry: LogEntry, known: Sequence[Answer], modifier: int | None = None
    ) -> None:
        """Play an entry again with these answers, asking over the map for any more."""
        campaign = self._live.campaign
        job = partial(correct_entry, campaign, entry.id, modifier=modifier)
        # One whose dice were all typed goes on that way.
        sources = {line.by for line in entry.lines if line.by}
        typed = bool(sources) and "program" not in sources
        cup = Cup(
            real=lambda who: typed or rolls_real_dice(campaign, who), known=known, asks_choices=True
        )
        try:
            job(cup)
        except Waiting:  # the change calls for real dice or a choice not yet given
            self._live.rolling.emit(job, known, typed)

    def take_offer(self, entry: LogEntry, known: Sequence[Answer]) -> None:
        """Play an entry again with one of its offers, such as luck, taken."""
        self._focus.map_wanted.emit()
        self._live.do(lambda _: self._replay(entry, known))

    def _last_offers(self) -> list[tuple[Answer, ...]]:
        entry = self._last_roll()
        return open_offers(self._live.campaign, entry) if entry else []

    def _list_offers(self) -> None:
        menu = passing_menu(self._pane)
        for known in self._last_offers():
            take = partial(self.take_offer, cast(LogEntry, self._last_roll()), known)
            menu.addAction(no_mnemonic(known[-1].text), take)
        menu.popup(self._popup_corner)
        menu.setActiveAction(menu.actions()[0])

    def _correct_last(self) -> None:
        if entry := self._last_roll():
            self.ask(entry)

    def ask(self, entry: LogEntry) -> None:
        """Open the form that corrects an entry, or say why it cannot be corrected."""
        campaign = self._live.campaign
        if entry.replay is None or not can_correct(campaign, entry):
            rolled = entry.replay and entry.replay.answers and not (entry.undone or entry.corrected)
            why = "These characters have changed since. Change their sheets instead."
            self._live.refused.emit(why if rolled else "That entry has nothing to correct.")
            return
        form = QFormLayout()
        answers = entry.replay.answers
        entries = {}
        for answer in (each for each in answers if not each.options):
            entries[answer.key] = _entry_for(answer)
            form.addRow(
                Label(answer.label[:30], "accent" if answer.is_ruling else ""), entries[answer.key]
            )

        modifier = LineEntry("Modifier")
        call = entry.replay.deed
        old_modifier = call.params.get("modifier", 0) if call else 0
        modifier.setText(str(old_modifier))
        if call and campaign.game.system.actions[call.action].modifier:
            form.addRow(Label("Modifier"), modifier)

        def accept() -> None:
            new_modifier = int(read_number(modifier.text().strip() or "0", "The modifier"))
            known = corrected_answers(entry, {key: line.text() for key, line in entries.items()})
            self._focus.map_wanted.emit()
            if (tuple(known), new_modifier) != (answers, old_modifier):
                self._replay(entry, known, new_modifier)

        note = Label(
            "Change a die and the rest follows, or set a result yourself.", "muted", wrap=True
        )
        popup = Popup(
            self._pane, entry.title, column(note, _scrolled_if_long(form)), "Correct", accept
        )
        popup.open(next(iter(entries.values())), self._popup_corner)


def _entry_for(answer: Answer) -> LineEntry:
    """Return the line in which a die or a ruling is changed."""
    if answer.is_ruling:
        line = LineEntry(answer.label, placeholder="as the rules say")
        line.setToolTip(tip(f"The rules gave {answer.asked}"))
    else:
        line = LineEntry(answer.label, placeholder="roll again")
        line.setToolTip(tip(answer.asked))
    line.setText(answer.text)
    return line


def _scrolled_if_long(form: QFormLayout) -> LayoutPart:
    if form.rowCount() <= 10:
        return form
    area = scrolled(form)
    area.setFixedHeight(320)
    return area
