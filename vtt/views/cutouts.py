"""What each window draws of a scene's pictures, and of the props that the players remember."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from operator import attrgetter

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask
from vtt.drawables.gm import GmCutoutView
from vtt.drawables.values import CharacterView, CutoutView, PropView
from vtt.queries.cutouts import cutouts_on
from vtt.records.cutouts import Cutout, CutoutMemory, PropMemory
from vtt.records.scenes import FogTile, Scene
from vtt.secrecy.cutout_memory import (
    after_look,
    hidden_ground,
    memories_now,
)
from vtt.secrecy.prop_memory import out_of_view
from vtt.secrecy.roofs import closed_roofs
from vtt.secrecy.shown_cutouts import CutoutClipper
from vtt.secrecy.visibility import in_view

Roofed = tuple[FogMask, tuple[CutoutView, ...]]  # fog that covers what roofs hide, and pictures


def gm_cutouts(campaign: Campaign, scene: Scene) -> tuple[GmCutoutView, ...]:
    """Return all of a scene's pictures. It is the same tuple until one of them looks different."""
    cutouts = campaign.find(Cutout, scene_id=scene.id)
    if not cutouts:
        return ()
    closed = {each.id for each in closed_roofs(campaign, scene)}

    def view_of(cutout: Cutout) -> GmCutoutView:
        lifted = cutout.tier == "roof" and not cutout.hidden and cutout.id not in closed
        return GmCutoutView(
            cutout.picture,
            cutout.pose,
            cutout.tier,
            id=cutout.id,
            hidden=cutout.hidden,
            lifted=lifted,
        )

    inputs = cutouts, closed_roofs(campaign, scene)
    return campaign.sight(scene.id).cached(
        "gm cutouts", inputs, lambda: tuple(map(view_of, cutouts_on(campaign, scene.id)))
    )


def bare_cutouts(campaign: Campaign, scene_id: int) -> tuple[CutoutView, ...]:
    """Return, whole, the pictures of a map that figures will stand on: no secret, and no roof."""
    shown = (each for each in cutouts_on(campaign, scene_id) if not each.hidden)
    return tuple(CutoutView(c.picture, c.pose, c.tier) for c in shown if c.tier != "roof")


def players_cutouts(
    campaign: Campaign, scene: Scene, cover: FogMask, clipper: CutoutClipper
) -> Roofed:
    """Return a scene's pictures as the players see or remember them, and their fog under those."""
    cutouts = campaign.find(Cutout, scene_id=scene.id)
    saved = campaign.find(CutoutMemory, scene_id=scene.id)
    if not (cutouts or saved):
        return cover, ()
    closed = closed_roofs(campaign, scene)

    def build() -> Roofed:
        memories = memories_now(campaign, scene)
        painted = campaign.find(FogTile, scene_id=scene.id)
        barred = hidden_ground(painted) if scene.sight else None
        return clipper.clip(scene, _unlifted(memories, cutouts, closed), cover, barred)

    return campaign.sight(scene.id).cached("cutouts", (cover, cutouts, saved, closed), build)


def cutouts_in_line(
    campaign: Campaign, scene: Scene, cover: FogMask, closed: Sequence[Cutout]
) -> Roofed:
    """Return the pictures on all that some fog shows, for one who remembers nothing."""
    cutouts = campaign.find(Cutout, scene_id=scene.id)
    ground = {tile: patch.level > 0 for tile, patch in cover.patches.items()}
    memories = _unlifted(after_look(scene, (), cutouts, closed, ground), cutouts, closed)
    return CutoutClipper().clip(scene, memories, cover, barred={})


def _unlifted(
    memories: Sequence[CutoutMemory], cutouts: Sequence[Cutout], closed: Sequence[Cutout]
) -> list[CutoutMemory]:
    roofs = (each for each in cutouts if each.tier == "roof" and not each.hidden)
    lifted = {each.appearance for each in roofs} - {each.appearance for each in closed}
    return [each for each in memories if not (lifted and each.appearance in lifted)]


def remembered_props(
    campaign: Campaign, scene: Scene, cover: FogMask, portrait: Callable[[str | None], bytes | None]
) -> tuple[PropView, ...]:
    """Return the things that the players remember on shown ground which they do not see now."""
    memories = campaign.find(PropMemory, scene_id=scene.id) if scene.sight else ()
    memories = tuple(out_of_view(campaign, memories, partial(in_view, campaign, scene.id)))
    shown = cover.shows(np.array([(each.x, each.y) for each in memories]).reshape(-1, 2))
    views = []
    for each in sorted(compress(memories, shown), key=attrgetter("y", "x", "size", "icon")):
        look = CharacterView(
            name="",
            side=each.side,
            portrait=portrait(each.picture),
            out=True,
            icon=each.icon,
            color=each.color,
            figure=portrait(each.figure),
        )
        views.append(PropView((each.x, each.y), each.size, look, each.facing))
    return tuple(views)
