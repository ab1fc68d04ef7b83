"""How the players' window was left, to come back so next week. None of it is an undo step."""

from contextlib import suppress

import msgspec

from rules.errors import Refusal
from vtt.campaign import Campaign
from vtt.view import Showing

_KEY = "showing"


def recall_showing(campaign: Campaign) -> Showing:
    try:
        return msgspec.convert(campaign.database.recall(_KEY) or {}, Showing)
    except msgspec.ValidationError:
        return Showing()


def keep_showing(campaign: Campaign, showing: Showing) -> None:
    with suppress(Refusal):  # a read-only campaign can still be shown
        if showing != recall_showing(campaign):
            campaign.database.remember(_KEY, msgspec.to_builtins(showing))
