"""Whether one picture would show the players something that another did not."""

from vtt.drawables.values import FogMask, SceneView


def exposed_by(new: SceneView, old: SceneView) -> list[str]:
    """Return, in words for the GM, what the new view shows and the old one kept from them."""
    shown = {(piece.id, piece.look.name) for piece in old.pieces}
    exposed = [piece.look.name for piece in new.pieces if (piece.id, piece.look.name) not in shown]
    if new.cover and old.cover and _has_more_ground(new.cover, old.cover):
        exposed.append("more of the map")
    return exposed


def _has_more_ground(new: FogMask, old: FogMask) -> bool:
    for tile, patch in new.patches.items():
        before = old.patches.get(tile)
        if before is not patch:
            fresh = patch.level if before is None else patch.level[before.level == 0]
            if fresh.any():
                return True
    return False
