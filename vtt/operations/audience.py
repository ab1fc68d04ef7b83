"""Telling the campaign what the players' window is showing."""

from contextlib import suppress

from rules.errors import Refusal
from vtt.campaign.audience import Audience
from vtt.campaign.campaign import Campaign
from vtt.operations.exploring import explore
from vtt.operations.meeting import meet_newcomers


def set_audience(campaign: Campaign, audience: Audience) -> None:
    """Note who is looking. When a scene comes before their eyes, they take in what is on it.

    Looking is no undo step, so what they learn joins the last one. While there is something to
    redo nothing is written, since that would lose it. Their picture is the same either way.
    """
    before = campaign.audience
    campaign.audience = audience
    scene_id = audience.scene_id
    if scene_id is None or not audience.watches(scene_id) or before.watches(scene_id):
        return
    if campaign.history.next(undone=True):
        return
    with suppress(Refusal), campaign.addendum():  # a read-only campaign can still be shown
        explore(campaign, scene_id)
        meet_newcomers(campaign, scene_id)
