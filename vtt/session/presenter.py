"""How the players' window was left, to come back so next week. None of it is an undo step."""

from contextlib import suppress

import msgspec

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.drawables.values import PresentationSettings

_KEY = "showing"


def recall_showing(campaign: Campaign) -> PresentationSettings:
    try:
        return msgspec.convert(campaign.database.recall(_KEY) or {}, PresentationSettings)
    except msgspec.ValidationError:
        return PresentationSettings()


def keep_showing(campaign: Campaign, showing: PresentationSettings) -> None:
    with suppress(Refusal):  # a read-only campaign can still be shown
        if showing != recall_showing(campaign):
            campaign.database.remember(_KEY, msgspec.to_builtins(showing))
