"""A scene as it leaves the program, on paper or as a picture."""

from vtt.campaign import Campaign
from vtt.grid import Point
from vtt.notes import pins_on
from vtt.records import Scene
from vtt.telling import Teller
from vtt.view import PlayersView
from vtt.viewing import Viewer


def version_of(
    campaign: Campaign, scene: Scene, version: str
) -> tuple[PlayersView, str, list[tuple[Point, str]]]:
    """With a title and pins only if it is the GM's: a scene's name can give it away."""
    viewer = Viewer(campaign)
    if version == "gm":
        return viewer.whole(scene), scene.name, pins_on(campaign, scene.id)
    teller = Teller(viewer)
    return teller.bare(scene) if version == "bare" else teller.view(scene.id), "", []
