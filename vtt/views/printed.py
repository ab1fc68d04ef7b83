"""A scene as it leaves the program, on paper or as a picture."""

from vtt.campaign.campaign import Campaign
from vtt.drawables.values import SceneView
from vtt.geometry.grid import Point
from vtt.queries.notes import pins_on
from vtt.records.scenes import Scene
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


def version_of(
    campaign: Campaign, scene: Scene, version: str
) -> tuple[SceneView, str, list[tuple[Point, str]]]:
    """Return the view, title and pins of a scene's "gm", "players" or "bare" version.

    Only the GM's has a title and pins: a scene's name can give it away.
    """
    gm_builder = GmViewBuilder(campaign)
    if version == "gm":
        return gm_builder.whole(scene), scene.name, pins_on(campaign, scene.id)
    builder = PlayersViewBuilder(gm_builder)
    view = builder.bare(scene) if version == "bare" else builder.view(scene.id)
    return view, "", []
