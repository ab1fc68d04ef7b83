"""Painting a scene's cutouts into its picture, for a file that holds only one."""

from rules.numbers import listed, plural
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.media.collage import painted_over
from vtt.queries.cutouts import cutouts_on
from vtt.records.scenes import Scene


def with_cutouts(
    campaign: Campaign, scene: Scene, ground: bytes, corner: Point, scale: float
) -> tuple[bytes, list[str]]:
    """Return a map's picture with its cutouts on it, and sentences for the GM on those.

    The scene's corner is at `corner` before the picture is scaled. A roof would cover its house for
    good, so it is left out, as a hidden picture is. With nothing to paint, `ground` is returned.
    """
    cutouts = cutouts_on(campaign, scene.id)
    painted = [each for each in cutouts if not each.hidden and each.tier != "roof"]
    hidden = sum(each.hidden for each in cutouts)
    counts = {"roof": len(cutouts) - len(painted) - hidden, "hidden picture": hidden}
    remarks = []
    if painted:
        files = {key: campaign.files.read(key) for key in {each.picture for each in painted}}
        posed = ((files[c.picture], c.pose.moved(*corner).scaled(scale, (0, 0))) for c in painted)
        ground = painted_over(ground, posed)
        remarks.append(f"{plural(len(painted), 'picture')} went out as part of the map’s own.")
    if left_out := [plural(count, noun) for noun, count in counts.items() if count]:
        remarks.append(f"{listed(left_out)} stayed behind.")
    return ground, remarks
