"""Whether one picture would show the players something that another did not."""

from collections import Counter

from vtt.drawables.fog import FogMask
from vtt.drawables.values import SceneView, TokenView, ZoneView
from vtt.text.names import unnumbered


def exposed_by(new: SceneView, old: SceneView) -> list[str]:
    """Return, in words for the GM, what the new view shows and the old one kept from them."""
    shown = set(map(_identity, old.pieces))
    exposed = [piece.look.name for piece in new.pieces if _identity(piece) not in shown]
    if Counter(map(_look_of, new.lines.zones)) - Counter(map(_look_of, old.lines.zones)):
        exposed.append("an area")
    laid = {(each.picture, each.pose) for each in old.cutouts}
    if any((each.picture, each.pose) not in laid for each in new.cutouts):
        exposed.append("a picture")
    if new.cover and old.cover and _has_more_ground(new.cover, old.cover):
        exposed.append("more of the map")
    return exposed


def _look_of(zone: ZoneView) -> tuple[str, bool, bool]:
    """Return what a zone is to the players, however much of it they see."""
    return zone.color, zone.blocks_sight, zone.slows


def _identity(piece: TokenView) -> tuple[int, str]:
    """Return who a token is to the players. Its number comes and goes with the others in view."""
    return piece.id, unnumbered(piece.look.name)


def _has_more_ground(new: FogMask, old: FogMask) -> bool:
    for tile, patch in new.patches.items():
        before = old.patches.get(tile)
        if before is not patch:
            fresh = patch.level if before is None else patch.level[before.level == 0]
            if fresh.any():
                return True
    return False
