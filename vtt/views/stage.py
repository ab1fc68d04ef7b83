"""Builds what the players are told of a stage, besides its picture and its tokens."""

from collections.abc import Callable

from vtt.campaign.campaign import Campaign
from vtt.drawables.players import StageView
from vtt.queries.stages import cast_of, speaker_on
from vtt.records import Scene


def stage_view(campaign: Campaign, scene: Scene, reword: Callable[[str], str]) -> StageView | None:
    """Return a stage's title and cast, or None for a map. `reword` disguises names."""
    if scene.stage is None:
        return None
    speaker = speaker_on(campaign, scene)
    return StageView(
        title=reword(scene.stage.title),
        cast=tuple(cast_of(campaign, scene)),
        speaker=speaker.id if speaker else None,
    )
