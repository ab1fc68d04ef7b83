"""Putting another picture under a scene's walls, such as the same place by night."""

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.media.moving_pictures import MovingPicture
from vtt.media.pictures import Picture, size_of, turned_picture
from vtt.media.turned import file_and_turns
from vtt.operations.moving_maps import set_video, store_picture
from vtt.records.scenes import Scene

_SLACK = 0.005  # of the longer side; another resolution rounds a picture's shape by less


def fitted_to_scene(scene: Scene, present: bytes, picture: Picture) -> Picture:
    """Return a picture as it is to lie under a scene, or refuse one of another shape.

    `present` is the scene's stored picture, or empty. If that was turned, so is the new one. This
    touches no campaign, so it runs on any thread.
    """
    shapes = [(scene.width, scene.height)]
    if present:
        shapes.append(size_of(present))  # it may be stretched to the scene

    def fits(size: Point) -> bool:
        return any(_is_same_shape(size, shape) for shape in shapes)

    _, quarters = file_and_turns(present)
    turned = turned_picture(picture.data, quarters)
    if isinstance(picture, MovingPicture):
        turned = MovingPicture.of(turned, picture.video, picture.sound_seconds, picture.remarks)
    for each in (turned, picture):
        if fits((each.width, each.height)):
            return each
    advice = "Crop it to that shape, or import it as a new scene"
    if fits((picture.height, picture.width)):
        advice = "It would fit on its side, so turn the scene first"
    raise Refusal(
        f"it is {picture.width} × {picture.height} px, and the scene is {scene.width:.0f} ×"
        f" {scene.height:.0f}. In another shape it would not lie under the walls. {advice}"
    )


def _is_same_shape(size: Point, shape: Point) -> bool:
    scale = max(size) / max(shape)
    off = max(abs(side - scale * wanted) for side, wanted in zip(size, shape, strict=True))
    return off <= max(1, _SLACK * max(size))


def swap_picture(campaign: Campaign, scene_id: int, picture: Picture) -> None:
    """Give a scene a picture from `fitted_to_scene`. It is stretched, so that nothing moves."""
    key = store_picture(campaign, picture)
    with campaign.step("Swap picture") as edit:
        edit.put(replace(campaign.get(Scene, scene_id), picture=key))
        set_video(campaign, scene_id, picture)
