"""Conditions: chips on the sheet, and the form that adds one."""

import math
from functools import partial

from rules.numbers import listed, plural
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet
from ui.controls.condition_form import ask_condition
from ui.features.sheet.part import SheetPart
from ui.kit import theme
from ui.kit.flow import FlowLayout
from ui.kit.widgets import button, column
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations.sheets import remove_condition, reveal_condition
from vtt.queries.condition_icons import condition_icon
from vtt.queries.zones import kept_up_by
from vtt.text.durations import show_span


def _caption(campaign: Campaign, sheet: Sheet, held: Applied) -> str:
    """Return a condition's name, with its note or what it keeps up, and how long it has left."""
    clock = campaign.settings.clock
    condition = sheet.game.system.condition(held.name)
    note = condition.note.fill(sheet) if condition.note else ""
    if held.keeps and not note:
        first, *others = kept_up_by(campaign, sheet.who.id, held.name) or [""]
        note = f"{first} and {len(others)} more" if others else first
    parts = [condition.label, note]
    if held.rounds:
        parts.append(str(held.rounds))
    if held.due is not None and held.due > clock and (condition.when or not sheet.out):
        seconds = held.due - clock
        rounds = math.ceil(seconds / sheet.game.system.turns.round_seconds)
        left = plural(rounds, "round") if rounds <= 20 else show_span(seconds)
        parts.append(f"next in {left}" if condition.timer and condition.timer.repeats else left)
    return " · ".join(filter(None, parts))


def _hint(campaign: Campaign, sheet: Sheet, held: Applied) -> str:
    """Return the tooltip of a condition that was put on: what hangs on it, or what it hangs on."""
    system = campaign.game.system
    if held.keeps:
        return (
            f"Click to remove. That ends: {listed(kept_up_by(campaign, sheet.who.id, held.name))}."
        )
    keepers = [
        f"{campaign.sheet(tie.keeper).name} is {system.condition(tie.condition).label.lower()}"
        for tie in held.ties
        if tie.keeper is not None and campaign.has_sheet(tie.keeper)
    ]
    return f"Lasts while {listed(keepers, 'or')}. Click to remove" if keepers else "Click to remove"


class ConditionsPart(SheetPart):
    """A chip for each of a character's conditions, and one that adds another."""

    def __init__(self, live: LiveCampaign) -> None:
        super().__init__()
        self._live = live
        self._shown: list[tuple[Applied, str, str]] | None = None
        self.flow = FlowLayout()
        self.setLayout(column(self.flow))

    def display(self, sheet: Sheet) -> None:
        """Make the chips again, if any condition or its caption has changed."""
        campaign = self._live.campaign
        wanted = [
            (held, _caption(campaign, sheet, held), _hint(campaign, sheet, held))
            for held in sheet.conditions
        ]
        if wanted == self._shown:
            return
        self._shown = wanted
        chips = []
        for held, text, hint in wanted:
            condition = sheet.game.system.condition(held.name)
            if held in sheet.applied:
                chip = button(f"{text}  ×", partial(self._remove, held.name), "chip", hint)
            else:
                chip = button(text, lambda: None, "chip", "Follows from the values above")
            icon = "eye-off" if held.secret else condition_icon(self._live.campaign, held.name)
            chip.setIcon(theme.icon(icon, theme.ACCENT))
            chips.append(chip)
            if held.secret:
                hint = f"Let the players see {condition.label}"
                chips.append(button("Reveal", partial(self._reveal, held.name), "chip", hint))
        self.flow.fill([*chips, button("+ Condition", self._add, "chip", "Add a condition  (C)")])

    def _add(self) -> None:
        ask_condition(self, self._live.campaign, [self.character_id])

    def _remove(self, name: str) -> None:
        self._live.do(remove_condition, [self.character_id], name)

    def _reveal(self, name: str) -> None:
        self._live.do(reveal_condition, [self.character_id], name)
