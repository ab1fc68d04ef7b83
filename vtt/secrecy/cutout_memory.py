"""What the players remember of a scene's pictures, and how that changes as they look.

A memory is kept for each appearance that they have seen, with the ground on which they last saw it.
So a rug that is taken from two rooms goes from each as they come back to that one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

import msgspec
import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.geometry.blocks import narrowed, widened
from vtt.geometry.rasters import Mask, Tile
from vtt.records.cutouts import Appearance, Cutout, CutoutMemory, Laid
from vtt.records.scenes import FogTile, Scene
from vtt.secrecy.roofs import closed_roofs
from vtt.secrecy.visibility import players_vision
from vtt.sight import fog
from vtt.sight.imprints import Ground, Imprint, imprint_of, not_under
from vtt.sight.vision import Eye, Vision

UNSAVED = 0  # the id of a memory that is not yet a record
_PictureTest = Callable[[Cutout, CutoutMemory | None], bool]


def ground_in_view(campaign: Campaign, scene: Scene, passing: Sequence[Eye] = ()) -> Ground:
    """Return the ground on which the players see pictures as they now are, but for any roof.

    Ground that was revealed by hand counts only while they have nothing to remember instead:
    without sight, or before anything has been explored.
    """
    painted = campaign.find(FogTile, scene_id=scene.id)
    revealed = revealed_ground(painted)
    if not scene.sight:
        return revealed
    scene_sight = campaign.sight(scene.id)
    vision = players_vision(campaign, scene.id).with_eyes(passing)
    seen = scene_sight.ground_seen(vision)
    if not any(fog.has_explored(each.states) for each in painted):
        _add(seen, revealed)
    elif revealed and scene.ambient == "dark":
        in_line = scene_sight.ground_seen(Vision("day", vision.eyes))
        both = revealed.keys() & in_line.keys()
        _add(seen, {tile: revealed[tile] & in_line[tile] for tile in both})
    for tile, hidden in _painted(painted, fog.HIDDEN).items():
        if tile in seen:
            seen[tile] = seen[tile] & ~hidden
    return seen


def revealed_ground(painted: Iterable[FogTile]) -> Ground:
    return _painted(painted, fog.REVEALED)


def hidden_ground(painted: Iterable[FogTile]) -> Ground:
    return _painted(painted, fog.HIDDEN)


def _painted(painted: Iterable[FogTile], state: int) -> Ground:
    return {
        (each.across, each.down): fog.painted_with(each.states, state)
        for each in painted
        if fog.has_hand(each.states)
    }


def _add(ground: dict[Tile, Mask], more: Ground) -> None:
    for tile, points in more.items():
        ground[tile] = ground[tile] | points if tile in ground else points


def memories_after_look(campaign: Campaign, scene: Scene, ground: Ground) -> list[CutoutMemory]:
    """Return all that the players would remember of a scene's pictures, having seen some ground."""
    memories = campaign.find(CutoutMemory, scene_id=scene.id) if scene.sight else ()
    cutouts = campaign.find(Cutout, scene_id=scene.id)
    closed = closed_roofs(campaign, scene)
    last_look = campaign.sight(scene.id).cached("last look", (cutouts, closed), _LastLook)
    has_no_news = last_look.news_test(scene, ground)
    after = after_look(scene, memories, cutouts, closed, ground, has_no_news)
    last_look.note(ground, after)
    return after


class _LastLook:
    """The ground of the latest look at some pictures and roofs, and the memories that it left.

    To see a part of that ground again adds nothing to those memories. So the next look can pass
    over most pictures.
    """

    def __init__(self) -> None:
        self._ground: Ground = {}
        self._seen: dict[Appearance, bytes] = {}

    def note(self, ground: Ground, after: Iterable[CutoutMemory]) -> None:
        self._ground = ground
        self._seen = {each.appearance: each.seen for each in after}

    def news_test(self, scene: Scene, ground: Ground) -> _PictureTest:
        """Return a test of whether a look at some ground is sure to leave a memory as it is."""
        news = {}
        for tile, points in ground.items():
            before = self._ground.get(tile)
            if points is before:
                continue
            new = points if before is None else points > before
            if new.any():
                news[tile] = new

        def has_no_news(cutout: Cutout, memory: CutoutMemory | None) -> bool:
            is_as_left = self._seen.get(cutout.appearance) == (memory.seen if memory else None)
            return is_as_left and not (news and imprint_of(scene, cutout).meets(news))

        return has_no_news


def memories_now(campaign: Campaign, scene: Scene) -> list[CutoutMemory]:
    """Return what the players would remember of a scene's pictures, with what is in view added."""
    records = (campaign.find(kind, scene_id=scene.id) for kind in (Cutout, CutoutMemory, FogTile))
    return campaign.sight(scene.id).cached(
        "memories",
        (players_vision(campaign, scene.id), closed_roofs(campaign, scene), *records),
        lambda: memories_after_look(campaign, scene, ground_in_view(campaign, scene)),
    )


def after_look(
    scene: Scene,
    memories: Iterable[CutoutMemory],
    cutouts: Iterable[Cutout],
    closed: Collection[Cutout],
    ground: Ground,
    has_no_news: _PictureTest = lambda cutout, memory: False,
) -> list[CutoutMemory]:
    """Return memories as they are after some ground is seen, from the top down.

    The `closed` roofs hide what is below them. A picture that `has_no_news` is not looked at.
    """
    present = {each.appearance: each for each in cutouts if not each.hidden}
    remembered = {each.appearance: each for each in memories}
    hiding: set[Appearance] = {each.appearance for each in closed}
    after = []
    for appearance in sorted(present.keys() | remembered.keys(), reverse=True):
        cutout = present.get(appearance)
        memory = remembered.get(appearance)
        if cutout is None:
            memory = _less_what_is_gone(remembered[appearance], scene, ground)
        elif (memory is None or memory.seen) and not has_no_news(cutout, memory):
            memory = _with_what_is_seen(cutout, memory, scene, ground)
        if memory:
            after.append(memory)
        if cutout and appearance in hiding:
            ground = not_under(ground, [imprint_of(scene, cutout)])
    return after


def _sighting(laid: Laid, imprint: Imprint, shown: Mask | None) -> Mask | None:
    """Return what is seen of the ground around a picture, or None if the picture's own is not.

    The sliver that the fog opens past a wall is left out, or what stands behind one would be seen.
    """
    if shown is None:
        return None
    own = imprint.near if laid.tier == "roof" else imprint.drawn
    if not np.count_nonzero(shown & own):
        return None
    seen = narrowed(shown, imprint.sliver)
    return seen if (seen & own).any() else None


def _with_what_is_seen(
    cutout: Cutout, memory: CutoutMemory | None, scene: Scene, ground: Ground
) -> CutoutMemory | None:
    """Return the memory of a picture that is there. A roof is taken in whole, from any side."""
    imprint = imprint_of(scene, cutout)
    shown = imprint.on(ground)
    if shown is None:
        return memory
    known = imprint.known(memory.seen) if memory else None
    if known and not np.count_nonzero(shown & known.unseen & imprint.drawn):
        return memory
    seen = _sighting(cutout, imprint, shown)
    if seen is None:
        return memory
    if known:
        seen |= known.seen
    is_whole = cutout.tier == "roof" or not (imprint.drawn & ~seen).any()
    packed = b"" if is_whole else imprint.block.pack(seen)
    if memory:
        return msgspec.structs.replace(memory, seen=packed)
    fields = {name: getattr(cutout, name) for name in Laid.__struct_fields__}
    return msgspec.structs.replace(CutoutMemory(**fields, seen=packed), id=UNSAVED)


def _less_what_is_gone(memory: CutoutMemory, scene: Scene, ground: Ground) -> CutoutMemory | None:
    """Return what is left of the memory of a picture that is no longer there.

    A memory is drawn a little beyond its ground. It is forgotten as far beyond what is shown,
    or a strip of it would stay along the walls.
    """
    imprint = imprint_of(scene, memory)
    shown = imprint.on(ground)
    if shown is None or _sighting(memory, imprint, shown) is None:
        return memory
    left = imprint.known(memory.seen).seen & ~widened(shown, imprint.sliver + 1)
    if memory.tier == "roof" or not (left & imprint.drawn).any():
        return None
    return msgspec.structs.replace(memory, seen=imprint.block.pack(left))
