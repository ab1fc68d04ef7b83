"""Laying pictures on a map, changing them and taking them off."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from rules.errors import Refusal
from rules.numbers import plural
from vtt.board.art_sizes import cells_of, first_pose, without_size
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.geometry.pose import Pose, Tier
from vtt.media.cutouts import Art
from vtt.queries.cutouts import cutouts_on, name_of_cutouts
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Scene
from vtt.text.file_words import words_of
from vtt.text.key_names import native_keys
from vtt.text.names import clean_name, name_from

SMALLEST = 0.1  # cells, of a picture's longer side
_LARGEST = 2  # times the scene's longer side
_ROOF_WORDS = frozenset({"roof", "roofs", "rooftop"})  # in a name, one makes a picture a roof


class CarriedCutouts(msgspec.Struct, frozen=True):
    """Cutouts as the clipboard holds them."""

    campaign: str  # the path of the one that they are from
    cell: float  # of their scene's grid
    cutouts: list[Cutout]


def lay_art(
    campaign: Campaign, scene_id: int, pictures: Sequence[Art], near: Point
) -> list[Cutout]:
    """Lay pictures on a map, the first at a point and the rest in rows after it."""
    scene = _map(campaign, scene_id)
    keys = [campaign.files.add(each.data) for each in pictures]
    laid: list[Cutout] = []
    with campaign.step("Lay pictures") as edit:
        order = _top_order(campaign, scene_id)
        x, y = near
        tallest = 0.0
        for art, key in zip(pictures, keys, strict=True):
            cells = cells_of(art.name, art.width, art.height)
            width, height = (side * scene.grid.cell for side in cells)
            if laid and x + width > scene.width:
                x, y, tallest = near[0], y + tallest, 0
            pose = first_pose(scene, cells, (x + width / 2 if laid else x, y))
            x, tallest = pose.box[2], max(tallest, height)
            name = name_from(without_size(art.name), "Picture")
            tier: Tier = "under" if _ROOF_WORDS.isdisjoint(words_of(art.name)) else "roof"
            order += 1
            laid.append(
                Cutout(edit.new_id(), scene_id, name, key, art.silhouette, pose, tier, order)
            )
        edit.label = f"Lay {name_of_cutouts(laid)}"
        edit.add(*laid)
    return laid


def pose_cutouts(campaign: Campaign, poses: Mapping[int, Pose], verb: str = "Move") -> None:
    """Move, turn or size cutouts of one scene, as one step that is named by `verb`."""
    cutouts = _all(campaign, list(poses))
    scene = campaign.get(Scene, cutouts[0].scene_id)
    if locked := [each for each in cutouts if each.locked]:
        raise Refusal(f"{locked[0].name} is locked. {native_keys('Ctrl+L')} frees it.")
    for pose in poses.values():
        if problem := misfit(scene, pose):
            raise Refusal(problem)
    with campaign.step(f"{verb} {name_of_cutouts(cutouts)}") as edit:
        edit.put(*(replace(each, pose=poses[each.id]) for each in cutouts))


def misfit(scene: Scene, pose: Pose) -> str:
    """Return why a picture cannot lie so on a scene, or nothing if it can."""
    longer = max(pose.width, pose.height)
    left, top, right, bottom = pose.box
    if not (min(pose.width, pose.height) > 0 and longer >= SMALLEST * scene.grid.cell):
        return f"A picture is at least {SMALLEST} of a cell long."
    if longer > _LARGEST * max(scene.width, scene.height):
        return "A picture is at most twice as long as its map."
    if not (right > 0 and bottom > 0 and left < scene.width and top < scene.height):
        return "That is off the map."
    return ""


def set_tier(campaign: Campaign, cutout_ids: Sequence[int], tier: Tier) -> None:
    _change(campaign, cutout_ids, "Change", tier=tier)


def hide_cutouts(campaign: Campaign, cutout_ids: Sequence[int], hidden: bool) -> None:
    _change(campaign, cutout_ids, "Hide" if hidden else "Show", hidden=hidden)


def lock_cutouts(campaign: Campaign, cutout_ids: Sequence[int], locked: bool) -> None:
    _change(campaign, cutout_ids, "Lock" if locked else "Unlock", locked=locked)


def rename_cutouts(campaign: Campaign, cutout_ids: Sequence[int], name: str) -> None:
    _change(campaign, cutout_ids, "Rename", name=clean_name(name))


def _change(campaign: Campaign, cutout_ids: Sequence[int], verb: str, **changes: Any) -> None:
    cutouts = _all(campaign, cutout_ids)
    with campaign.step(f"{verb} {name_of_cutouts(cutouts)}") as edit:
        edit.put(*(replace(each, **changes) for each in cutouts))


def reorder_cutouts(
    campaign: Campaign, cutout_ids: Sequence[int], up: bool, all_the_way: bool = False
) -> None:
    """Take cutouts past the next one of their tier that they overlap, or past all of those.

    No other cutout changes, since the players' memory of each holds its place in the order.
    """
    sign = 1 if up else -1
    chosen = sorted(_all(campaign, cutout_ids), key=lambda each: sign * each.order)
    everything = cutouts_on(campaign, chosen[0].scene_id)
    tiers = {each.tier for each in chosen}
    others = [each for each in everything if each.id not in cutout_ids and each.tier in tiers]
    in_the_way = sorted(
        sign * other.order
        for other in others
        if any(
            sign * other.order >= sign * c.order and _overlap(other.pose, c.pose) for c in chosen
        )
    )
    if not in_the_way:
        raise Refusal(f"No other picture there is {'over' if up else 'under'} it.")
    passed = in_the_way[-1 if all_the_way else 0]
    beyond = (sign * each.order for each in everything if sign * each.order > passed)
    gap = (min(beyond, default=passed + len(chosen) + 1) - passed) / (len(chosen) + 1)
    with campaign.step(f"{'Raise' if up else 'Lower'} {name_of_cutouts(chosen)}") as edit:
        for place, cutout in enumerate(chosen, 1):
            order = max(passed + place * gap, sign * cutout.order)
            edit.put(replace(cutout, order=sign * order))


def _overlap(one: Pose, other: Pose) -> bool:
    a, b = one.box, other.box
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def duplicate_cutouts(campaign: Campaign, cutout_ids: Sequence[int]) -> list[Cutout]:
    """Lay a twin of each cutout half a cell further on, or back from the map's edge."""
    cutouts = _all(campaign, cutout_ids)
    scene = campaign.get(Scene, cutouts[0].scene_id)
    half = scene.grid.cell / 2
    if any(misfit(scene, each.pose.moved(half, half)) for each in cutouts):
        half = -half
    with campaign.step(f"Duplicate {name_of_cutouts(cutouts)}"):
        return _lay_copies(campaign, scene, [(c, c.pose.moved(half, half)) for c in cutouts])


def pick_up_cutouts(campaign: Campaign, cutout_ids: Sequence[int]) -> CarriedCutouts:
    cutouts = _all(campaign, cutout_ids)
    cell = campaign.get(Scene, cutouts[0].scene_id).grid.cell
    return CarriedCutouts(str(campaign.path), cell, cutouts)


def put_down_cutouts(
    campaign: Campaign, scene_id: int, carried: CarriedCutouts, near: Point
) -> list[Cutout]:
    """Lay copies of cutouts around a point, as they lay to each other, and as many cells large."""
    stored = set(campaign.files.keys())
    if carried.campaign != str(campaign.path) or any(
        c.picture not in stored for c in carried.cutouts
    ):
        raise Refusal(
            "Those pictures are another campaign’s. File > Copy from a campaign brings scenes."
        )
    scene = _map(campaign, scene_id)
    group = Pose.around([each.pose for each in carried.cutouts])
    left, top, right, bottom = group.box
    cells = (right - left) / carried.cell, (bottom - top) / carried.cell
    x, y = first_pose(scene, cells, near).at
    scale = scene.grid.cell / carried.cell
    poses = (
        c.pose.scaled(scale, group.at).moved(x - group.x, y - group.y) for c in carried.cutouts
    )
    with campaign.step(f"Paste {plural(len(carried.cutouts), 'picture')}"):
        return _lay_copies(campaign, scene, list(zip(carried.cutouts, poses, strict=True)))


def _lay_copies(campaign: Campaign, scene: Scene, posed: list[tuple[Cutout, Pose]]) -> list[Cutout]:
    """Add copies of cutouts in these poses, over all others and in their own order."""
    for _, pose in posed:
        if problem := misfit(scene, pose):
            raise Refusal(problem)
    top = _top_order(campaign, scene.id)
    with campaign.step("Copy") as edit:
        copies = [
            replace(
                each, id=edit.new_id(), scene_id=scene.id, pose=pose, order=top + n, locked=False
            )
            for n, (each, pose) in enumerate(sorted(posed, key=lambda pair: pair[0].order), 1)
        ]
        edit.add(*copies)
    return copies


def delete_cutouts(campaign: Campaign, cutout_ids: Sequence[int]) -> None:
    cutouts = _all(campaign, cutout_ids)
    with campaign.step(f"Delete {name_of_cutouts(cutouts)}") as edit:
        edit.delete(*cutouts)


def _all(campaign: Campaign, cutout_ids: Sequence[int]) -> list[Cutout]:
    return [campaign.get(Cutout, each) for each in cutout_ids]


def _top_order(campaign: Campaign, scene_id: int) -> float:
    return max((each.order for each in campaign.find(Cutout, scene_id=scene_id)), default=0.0)


def _map(campaign: Campaign, scene_id: int) -> Scene:
    scene = campaign.get(Scene, scene_id)
    if scene.stage:
        raise Refusal("A stage has no floor to lay a picture on.")
    return scene
