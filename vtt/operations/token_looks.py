"""Keeping tokens in step with what their sheets say of size, dark vision and light."""

from collections.abc import Sequence

from rules.sheets.sheet import Sheet
from vtt.board.token_looks import fitted_to_sheet
from vtt.campaign.campaign import Campaign
from vtt.operations.tokens import set_size
from vtt.records.characters import Character
from vtt.store.history import Change


def fit_tokens_to_sheets(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Change the tokens of those whose sheets a step has changed, as part of that step."""
    if campaign.game.system.token.is_empty:
        return
    for change in changes:
        before = change.before
        if not (isinstance(before, Character) and isinstance(change.after, Character)):
            continue
        now = campaign.maybe(Character, before.id)
        if now is None or (before.inputs, before.conditions) == (now.inputs, now.conditions):
            continue
        fit_token(campaign, now.id, campaign.sheet_of(before))


def fit_token(campaign: Campaign, character_id: int, before: Sheet) -> None:
    """Change a character's tokens wherever its sheet says otherwise than it did `before`."""
    character = campaign.get(Character, character_id)
    fitted = fitted_to_sheet(character, campaign.sheet(character_id), before)
    if fitted != character:
        with campaign.step("Fit a token to its sheet") as edit:
            edit.put(fitted)
            if fitted.size != character.size:
                set_size(campaign, [character_id], fitted.size)
