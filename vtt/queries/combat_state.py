"""A campaign as the turn cycle reads it."""

from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token


class CampaignCombatState:
    """The `CombatState` of an open campaign, always as it is now."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @property
    def clock(self) -> int:
        return self._campaign.settings.clock

    def sheet(self, character_id: int) -> Sheet:
        return self._campaign.sheet(character_id)

    def side_of(self, character_id: int) -> str:
        return self._campaign.get(Character, character_id).side

    def is_anyone_within(self, character_id: int, cells: float) -> bool:
        """Return whether a creature is that near to the character, on any scene."""
        return any(
            self._campaign.board(token.scene_id).creatures_within(token, cells)
            for token in self._campaign.find(Token, character_id=character_id)
        )
