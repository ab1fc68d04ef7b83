"""Ending the holds that a step has broken, whatever kind of step it was."""

from collections.abc import Sequence

from vtt.campaign.campaign import Campaign
from vtt.operations.sheets import save_and_log
from vtt.queries.melee import loosened_sheets
from vtt.records.characters import Character, Token
from vtt.records.scenes import Wall
from vtt.store.history import Change


def end_broken_holds(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Let go wherever a holder has fallen, moved off, been deleted or been shut out."""
    if not any(isinstance(change.record, Character | Token | Wall) for change in changes):
        return
    if sheets := loosened_sheets(campaign):
        save_and_log(campaign, "A condition ends", sheets)
