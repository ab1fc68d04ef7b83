"""Keeping the players' memory of pictures and props. It changes in the step that shows them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress

import numpy as np
from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask
from vtt.geometry.rasters import Floats
from vtt.records.base import OnScene
from vtt.records.cutouts import Cutout, CutoutMemory, PropMemory
from vtt.records.scenes import FogTile, Scene
from vtt.secrecy.cutout_memory import (
    UNSAVED,
    ground_in_view,
    memories_after_look,
    memories_now,
    revealed_ground,
)
from vtt.secrecy.prop_memory import props_after_look
from vtt.secrecy.shown_cutouts import shown_in
from vtt.secrecy.visibility import in_view, players_vision
from vtt.sight import fog
from vtt.sight.imprints import Ground, imprint_of
from vtt.sight.vision import Eye


def remember_what_is_seen(campaign: Campaign, scene: Scene, passing: Sequence[Eye]) -> None:
    """Take in the pictures and props that are in sight now, or that `passing` eyes saw."""
    if _has_pictures(campaign, scene):
        if passing:
            remember_pictures_on(campaign, scene, ground_in_view(campaign, scene, passing))
        else:
            before = campaign.find(CutoutMemory, scene_id=scene.id)
            _save(campaign, before, memories_now(campaign, scene))
    sees = partial(in_view, campaign, scene.id, passing=passing)
    props = props_after_look(campaign, scene.id, sees)
    _save(campaign, campaign.find(PropMemory, scene_id=scene.id), props)


def remember_pictures_on(campaign: Campaign, scene: Scene, ground: Ground) -> None:
    """Take in the pictures on some ground as they are now. Without sight, none is remembered."""
    if scene.sight and _has_pictures(campaign, scene):
        before = campaign.find(CutoutMemory, scene_id=scene.id)
        _save(campaign, before, memories_after_look(campaign, scene, ground))


def remember_revealed_ground(campaign: Campaign, scene: Scene) -> None:
    """Catch up with what the players watched on a scene while it had no sight."""
    painted = campaign.find(FogTile, scene_id=scene.id)
    remember_pictures_on(campaign, scene, revealed_ground(painted))
    props = campaign.find(PropMemory, scene_id=scene.id)
    by_hand = fog.by_hand_at(scene, painted, _places(props))
    _save(campaign, props, compress(props, by_hand != fog.REVEALED))


def forget_what_is_covered(campaign: Campaign, scene: Scene) -> None:
    """Drop the memories that lie wholly under the fog, as after some of the map was hidden."""
    props = campaign.find(PropMemory, scene_id=scene.id)
    pictures = campaign.find(CutoutMemory, scene_id=scene.id)
    if not (scene.sight and (props or pictures)):
        return
    painted = campaign.find(FogTile, scene_id=scene.id)
    cover = campaign.sight(scene.id).cover(players_vision(campaign, scene.id), painted)
    _save(campaign, props, compress(props, cover.shows(_places(props))))
    _save(campaign, pictures, (each for each in pictures if _shows(scene, each, cover)))


def _shows(scene: Scene, memory: CutoutMemory, cover: FogMask) -> bool:
    imprint = imprint_of(scene, memory)
    is_roof = memory.tier == "roof"
    known = imprint.near if is_roof else imprint.known(memory.seen).seen & imprint.drawn
    return bool((shown_in(imprint.block, cover) & known).any())


def _places(props: Iterable[PropMemory]) -> Floats:
    return np.array([(each.x, each.y) for each in props]).reshape(-1, 2)


def _has_pictures(campaign: Campaign, scene: Scene) -> bool:
    return any(campaign.find(kind, scene_id=scene.id) for kind in (Cutout, CutoutMemory))


def _save(campaign: Campaign, before: Iterable[OnScene], after: Iterable[OnScene]) -> None:
    """Write what differs between two lists of memories."""
    gone = {each.id: each for each in before}
    changed = [each for each in after if gone.pop(each.id, None) != each]
    if changed or gone:
        with campaign.step("Remember") as edit:
            edit.delete(*gone.values())
            edit.put(*(replace(m, id=edit.new_id()) if m.id == UNSAVED else m for m in changed))
