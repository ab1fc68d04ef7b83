"""Turning a scene by quarters, with all that lies on it."""

from collections.abc import Container

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from vtt.board.turning import Turn
from vtt.campaign.campaign import Campaign
from vtt.geometry.blocks import Block
from vtt.geometry.rasters import TILE
from vtt.media.turned import with_turns
from vtt.records.base import OnScene
from vtt.records.characters import Fight, Token
from vtt.records.cutouts import CutoutMemory, Laid, PropMemory
from vtt.records.moods import Indoors, Mood
from vtt.records.notes import Pin
from vtt.records.placed_sounds import PlacedSound
from vtt.records.scenes import Drawing, FogTile, Light, Scene, Wall
from vtt.records.soundtrack import SceneSound
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone
from vtt.sight import fog
from vtt.store.editing import Edit

LEFT = -1
RIGHT = 1
TURN_LABEL = "Turn scene"

States = NDArray[np.uint8]


def turn_scene(campaign: Campaign, scene_id: int, quarters: int, picture: str = "") -> None:
    """Turn a scene clockwise by so many quarters.

    `picture` is the key of its turned picture, if that has been stored already.
    """
    scene = campaign.get(Scene, scene_id)
    turn = Turn(quarters % 4, scene.width, scene.height)
    if not turn.quarters:
        return
    if scene.picture and not picture:
        picture = campaign.files.add(with_turns(campaign.files.read(scene.picture), quarters))
    width, height = turn.size
    grid = turn.grid(scene.grid)
    with campaign.step(TURN_LABEL) as edit:
        contents = campaign.records_on(scene_id)
        turned = replace(scene, width=width, height=height, grid=grid, picture=picture or None)
        if scene.video:
            turned = replace(turned, video_turns=(scene.video_turns + quarters) % 4)
        edit.put(turned)
        edit.put(
            *(_turned(each, turn, scene) for each in contents if not isinstance(each, FogTile))
        )
        _turn_fog(edit, scene, [each for each in contents if isinstance(each, FogTile)], turn)
        if fight := campaign.fight(scene_id):
            here = {token.character_id for token in campaign.tokens(scene_id)}
            edit.put(_turned_fight(fight, here, turn))


def _turned_fight(fight: Fight, here: Container[int], turn: Turn) -> Fight:
    """Return a fight with the places turned at which someone left the reach of one who is here."""
    opportunities = tuple(
        replace(each, at=turn.point(each.at)) if each.at and each.who in here else each
        for each in fight.turns.opportunities
    )
    return replace(fight, turns=replace(fight.turns, opportunities=opportunities))


def _turned(record: OnScene, turn: Turn, scene: Scene) -> OnScene:
    """Return a record as it lies after a turn. A wall's ends keep their order, and so its sides."""
    match record:
        case Wall():
            (x1, y1), (x2, y2) = map(turn.point, record.ends)
            return replace(record, x1=x1, y1=y1, x2=x2, y2=y2)
        case Light():
            x, y = turn.point(record.at)
            return replace(record, x=x, y=y, direction=turn.direction(record.direction))
        case Token():
            x, y = turn.point(record.at)
            return replace(
                record,
                x=x,
                y=y,
                facing=turn.direction(record.facing),
                lean=turn.offset(record.lean),
                way=tuple(map(turn.point, record.way)),
            )
        case Drawing():
            return replace(record, points=tuple(map(turn.point, record.points)))
        case Pin() | PlacedSound():
            x, y = turn.point((record.x, record.y))
            return replace(record, x=x, y=y)
        case CutoutMemory() if record.seen:
            seen = _turned_mask(record.seen, turn, scene.fog_step)
            return replace(record, pose=turn.pose(record.pose), seen=seen)
        case Laid():
            return replace(record, pose=turn.pose(record.pose))
        case PropMemory():
            x, y = turn.point((record.x, record.y))
            facing = None if record.facing is None else turn.direction(record.facing)
            return replace(record, x=x, y=y, facing=facing)
        case Zone():
            to = turn.offset if record.aura else turn.point
            return replace(record, shape=record.shape.mapped(to))
        case SceneSound():
            return record
        case Mood():
            return replace(record, wind_direction=turn.direction(record.wind_direction))
        case Indoors():
            return replace(record, ground=_turned_mask(record.ground, turn, scene.fog_step))
        case Halt():
            ways = (
                replace(
                    each,
                    gone=tuple(map(turn.point, each.gone)),
                    ahead=tuple(map(turn.point, each.ahead)),
                )
                for each in record.ways
            )
            return replace(record, ways=tuple(ways))
    raise TypeError(f"A {type(record).__name__} cannot be turned with its scene.")


def _turned_mask(packed: bytes, turn: Turn, step: int) -> bytes:
    """Return a packed mask of a block as it lies after a turn, to the nearest point."""
    block, mask = Block.unpack(packed, step)
    corners = (block.columns.start, block.rows.start), (block.columns.stop, block.rows.stop)
    xs, ys = zip(*(turn.point((x * step, y * step)) for x, y in corners), strict=True)
    left, top = round(min(xs) / step), round(min(ys) / step)
    mask = np.rot90(mask, -turn.quarters)
    rows, columns = mask.shape
    return Block(range(left, left + columns), range(top, top + rows), step).pack(mask)


def _turn_fog(edit: Edit, scene: Scene, tiles: list[FogTile], turn: Turn) -> None:
    """Put turned tiles in the place of a scene's fog."""
    if not tiles:
        return
    rows, columns = fog.raster_size(scene)
    states = _in_whole_tiles(np.zeros((rows, columns), np.uint8))
    for tile in tiles:
        part = _part(states, tile.across, tile.down)
        if part.size:
            part[:] = fog.unpack(tile.states)
    states = states[:rows, :columns]
    # A side that the turn reverses is counted from its far end, where the last point may stick out.
    if turn.quarters in (1, 2) and scene.height % scene.fog_step:
        states = _between_rows(states)
    if turn.quarters in (2, 3) and scene.width % scene.fog_step:
        states = _between_rows(states.T).T
    states = _in_whole_tiles(np.rot90(states, -turn.quarters))
    edit.delete(*tiles)
    for down, across in np.ndindex(states.shape[0] // TILE, states.shape[1] // TILE):
        part = _part(states, across, down)
        if part.any():
            edit.add(FogTile(edit.new_id(), scene.id, across, down, fog.pack(part)))


def _in_whole_tiles(states: States) -> States:
    """Return a raster with its last row and column repeated to the end of their tiles."""
    return np.pad(states, [(0, -length % TILE) for length in states.shape], "edge")


def _part(states: States, across: int, down: int) -> States:
    return states[down * TILE : (down + 1) * TILE, across * TILE : (across + 1) * TILE]


def _between_rows(states: States) -> States:
    """Return the states of points that each lie partly on a row, and partly on the one above.

    Each shows only what both did, so that nothing from under the fog comes to light.
    """
    both = np.stack([states, np.vstack([states[:1], states[:-1]])])
    by_hand = both & fog.BY_HAND
    revealed = by_hand == fog.REVEALED
    explored = (both & fog.EXPLORED) > 0
    between = np.zeros_like(states)
    between[revealed.all(axis=0)] = fog.REVEALED
    between[(explored | revealed).all(axis=0) & explored.any(axis=0)] |= fog.EXPLORED
    between[(by_hand >= fog.HIDDEN).any(axis=0)] = fog.HIDDEN
    return between
