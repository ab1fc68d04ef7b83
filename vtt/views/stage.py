"""Builds what the players are told of a stage, besides its picture and its tokens."""

from vtt.campaign.campaign import Campaign
from vtt.drawables.players import StageView
from vtt.queries.stages import cast_of, speaker_on
from vtt.records.scenes import Scene
from vtt.secrecy.public_names import disguiser
from vtt.text.note_markup import without_secrets


def stage_view(campaign: Campaign, scene: Scene) -> StageView | None:
    """Return a stage's title and cast, or None for a map."""
    if scene.stage is None:
        return None
    speaker = speaker_on(campaign, scene)
    return StageView(
        title=disguiser(campaign, any_case=False)(without_secrets(scene.stage.title)).strip(),
        cast=tuple(cast_of(campaign, scene)),
        speaker=speaker.id if speaker else None,
    )
