"""Which look the players' screen has."""

from rules.schema.system import ThemeName
from vtt.campaign.campaign import Campaign


def theme_of(campaign: Campaign) -> ThemeName:
    """Return the theme that the GM has picked for a campaign, or else its game's."""
    return campaign.settings.theme or campaign.game.system.theme
