"""A scene as it leaves the program, on paper or as a picture."""

from vtt.campaign.campaign import Campaign
from vtt.drawables.values import PlayersView
from vtt.geometry.grid import Point
from vtt.queries.notes import pins_on
from vtt.records import Scene
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


def version_of(
    campaign: Campaign, scene: Scene, version: str
) -> tuple[PlayersView, str, list[tuple[Point, str]]]:
    """With a title and pins only if it is the GM's: a scene's name can give it away."""
    viewer = GmViewBuilder(campaign)
    if version == "gm":
        return viewer.whole(scene), scene.name, pins_on(campaign, scene.id)
    teller = PlayersViewBuilder(viewer)
    return teller.bare(scene) if version == "bare" else teller.view(scene.id), "", []
