"""Adds walls from a tool, and tells the GM what a scene's first ones have done to its sight."""

from collections.abc import Callable

from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.operations.walls import walls_would_start_sight


def put_up_walls(
    live: LiveCampaign, focus: Focus, scene_id: int, operation: Callable[[Campaign], object]
) -> None:
    """Do an operation that adds walls, with the players' picture frozen if that turns sight on."""
    campaign = live.campaign
    before = campaign.sight(scene_id)
    is_first = not (before.walls.walls or before.scene.sight)
    starts_sight = walls_would_start_sight(campaign, scene_id)
    # With one wall drawn, the heroes would see nearly all of the map.
    is_exposing = starts_sight and campaign.audience.watches(scene_id)
    if is_exposing:
        focus.freeze_wanted.emit()
    live.do(operation)
    if not (is_first and campaign.sight(scene_id).walls.walls):
        return
    if not starts_sight:
        news = "Walls stop sight once you turn on Sight > Line of sight."
    elif is_exposing:
        news = "Line of sight is now on. The players’ picture is frozen until you press F."
    else:
        news = "Line of sight is now on: the players see what their heroes see."
    live.said.emit(news)
