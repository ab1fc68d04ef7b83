"""What the players can see, and whom they may be told of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress

import numpy as np

from vtt.board.zones import veils_of
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask
from vtt.records.characters import Character, Token
from vtt.records.cutouts import Cutout
from vtt.records.scenes import FogTile, Light, Scene
from vtt.records.zones import Zone
from vtt.secrecy.numbering import copy_number
from vtt.secrecy.roofs import closed_roofs, under_roofs
from vtt.sight import fog
from vtt.sight.flames import flickers
from vtt.sight.outline import Indices
from vtt.sight.runs import SeenArea
from vtt.sight.scene_sight import SceneSight
from vtt.sight.veils import Veil, veiled
from vtt.sight.vision import Eye, Source, Vision

_LEAST_LARGE = 1.5  # cells across; a smaller token is seen by its centre alone


def watchers(campaign: Campaign, scene: Scene) -> list[Token]:
    """Return the tokens through whose eyes the players look."""
    if not scene.sight:
        return []
    if chosen := campaign.maybe(Token, scene.watcher):
        return [chosen]
    party = {each.id for each in campaign.find(Character, side="party")}
    here = [each for each in campaign.tokens(scene.id) if each.character_id in party]
    return [each for each in here if not (each.hidden or campaign.sheet(each.character_id).out)]


def veils_on(campaign: Campaign, scene_id: int, moved: Token | None = None) -> tuple[Veil, ...]:
    """Return what a scene's zones hide. `moved` is a token as it would be somewhere else."""
    if not any(each.blocks_sight for each in campaign.find(Zone, scene_id=scene_id)):
        return ()
    return veils_of(campaign.board(scene_id), moved)


def eye_of(campaign: Campaign, token: Token, veils: tuple[Veil, ...], lit: float = 0) -> Eye:
    """Return a token's eye among some veils, with `lit` cells around it lit."""
    scene_sight = campaign.sight(token.scene_id)
    eyes = campaign.get(Character, token.character_id).eyes
    cell = scene_sight.scene.grid.cell
    in_the_dark = max(eyes.dark, lit) * cell if scene_sight.scene.ambient == "dark" else 0
    reach = None if eyes.reach is None else eyes.reach * cell
    return scene_sight.eye(token.eye, reach, in_the_dark, veils)


def beams_on(
    campaign: Campaign,
    scene: Scene,
    veils: tuple[Veil, ...],
    moved: Token | None = None,
    eyes: Iterable[Eye] = (),
) -> tuple[tuple[Source, SeenArea], ...]:
    """Return each light and lamp that shines on a scene, with the area that it reaches.

    A hidden token's lamp is out, or it would give its bearer away. `moved` is a token as it would
    be somewhere else. What shines from one of the `eyes` reaches a part of what that eye does.
    """
    scene_sight = campaign.sight(scene.id)
    cell = scene.grid.cell
    lights = campaign.find(Light, scene_id=scene.id)
    sources = [*scene_sight.cached("lights", (lights,), partial(_sources_of, lights))]
    lamps = {each.id: each.lamp for each in campaign.find(Character) if each.lamp}
    for token in [each for each in campaign.tokens(scene.id) if each.character_id in lamps]:
        if moved and moved.character_id == token.character_id:
            token = moved
        lamp = lamps[token.character_id]
        if token is moved or not token.hidden:
            turn = token.facing if lamp.cone < 360 else 0
            ranges = lamp.bright * cell, lamp.dim * cell
            sources.append(Source(token.eye, *ranges, lamp.color, lamp.cone, turn, flickers(lamp)))
    in_line = {eye.far.origin: eye.far for eye in eyes}

    def area_of(source: Source) -> SeenArea:
        wider = in_line.get(source.at)
        if wider and wider.radius >= source.dim:
            return scene_sight.within(wider, source.dim)
        return scene_sight.area(source.at, source.dim, veils)

    return tuple((each, area_of(each)) for each in sources if each.dim > 0)


def _sources_of(lights: Iterable[Light]) -> list[Source]:
    return [
        Source(
            each.at, each.bright, each.reach, each.color, each.cone, each.direction, flickers(each)
        )
        for each in lights
        if each.on
    ]


def vision_of(
    campaign: Campaign,
    scene: Scene,
    tokens: Iterable[Token],
    moved: Token | None = None,
    veils: tuple[Veil, ...] | None = None,
) -> Vision:
    """Return what these tokens see together, by the scene's light, and past its or these veils."""
    if veils is None:
        veils = veils_on(campaign, scene.id, moved)
    eyes = tuple(eye_of(campaign, token, veils) for token in tokens)
    beams = () if scene.ambient == "day" else beams_on(campaign, scene, veils, moved, eyes)
    return Vision(scene.ambient, eyes, beams, veils)


def players_vision(campaign: Campaign, scene_id: int) -> Vision:
    """Return what the `watchers` see. It is the same object until an eye, light or veil differs."""
    scene_sight = campaign.sight(scene_id)
    scene = scene_sight.scene
    return scene_sight.cached(
        "vision",
        _all_that_bears_on_vision(campaign, scene_sight),
        lambda: scene_sight.unless_same(vision_of(campaign, scene, watchers(campaign, scene))),
    )


def _all_that_bears_on_vision(campaign: Campaign, scene_sight: SceneSight) -> tuple[object, ...]:
    scene_id = scene_sight.scene.id
    lights = campaign.find(Light, scene_id=scene_id)
    zones = campaign.find(Zone, scene_id=scene_id)
    cast = campaign.tokens(scene_id), campaign.find(Character), campaign.game
    return scene_sight.walls, lights, zones, *cast


def in_view(campaign: Campaign, scene_id: int, points: Floats, passing: Sequence[Eye] = ()) -> Mask:
    """Return at which points the players, with any `passing` eyes, would see a creature.

    With sight on, a reveal by hand lights the ground but does not see through walls: a room
    that was once revealed must not show whatever is put there later.
    """
    scene = campaign.get(Scene, scene_id)
    if scene.stage:  # it has no fog
        return np.ones(len(points), bool)
    hand = fog.by_hand_at(scene, campaign.find(FogTile, scene_id=scene_id), points)
    revealed = np.asarray(hand == fog.REVEALED)
    in_the_open = ~under_roofs(closed_roofs(campaign, scene), points)
    if not scene.sight:
        return np.asarray(revealed & in_the_open & ~veiled(veils_on(campaign, scene_id), points))
    vision = players_vision(campaign, scene_id).with_eyes(passing)
    seen = vision.sees(points) & (hand != fog.HIDDEN)
    if scene.ambient == "dark" and revealed.any():
        seen |= revealed & Vision("day", vision.eyes, veils=vision.veils).sees(points)
    return np.asarray(seen & in_the_open)


def what_decides_view(campaign: Campaign, scene: Scene) -> tuple[object, ...]:
    """Return all that `in_view` reads besides the scene, as the key of a cache."""
    painted = campaign.find(FogTile, scene_id=scene.id)
    return players_vision(campaign, scene.id), painted, closed_roofs(campaign, scene)


def tokens_seen_by(
    campaign: Campaign, tokens: Sequence[Token], sees: Callable[[Floats], Mask]
) -> list[Token]:
    """Return the tokens with the middle of any of their cells where `sees` holds."""
    owners, points = _bodies_of(campaign, tokens)
    return [tokens[place] for place in sorted(set(owners[sees(points)].tolist()))]


def _bodies_of(campaign: Campaign, tokens: Sequence[Token]) -> tuple[Indices, Floats]:
    """Return the points by which tokens can be seen, after the place of each one's token."""
    owners = list(range(len(tokens)))
    xs = [each.x + each.lean[0] for each in tokens]
    ys = [each.y + each.lean[1] for each in tokens]
    for place in [place for place, each in enumerate(tokens) if each.size >= _LEAST_LARGE]:
        for x, y in _cells_in_the_open(campaign, tokens[place]):
            owners.append(place)
            xs.append(x)
            ys.append(y)
    return np.array(owners, np.intp), np.array([xs, ys], float).T


def _cells_in_the_open(campaign: Campaign, token: Token) -> Iterable[Point]:
    """Return the middles of a token's cells, less any that poke through a wall."""
    scene_sight = campaign.sight(token.scene_id)
    grid = scene_sight.scene.grid
    middles = grid.covered(token.eye, token.size)
    room = scene_sight.area(token.eye, token.size * grid.cell)
    return compress(middles, room.outline.holds(np.array(middles), room.radius))


def tokens_in_view(campaign: Campaign, scene_id: int) -> frozenset[int]:
    """Return the ids of the tokens in view, hidden or not. Those who look show even in the dark."""
    scene_sight = campaign.sight(scene_id)
    tokens = campaign.tokens(scene_id)
    painted = campaign.find(FogTile, scene_id=scene_id)

    def work_out() -> frozenset[int]:
        scene = campaign.get(Scene, scene_id)
        find = partial(tokens_seen_by, campaign, tokens, partial(in_view, campaign, scene_id))
        # Most changes to a character, such as a wound, alter none of these.
        bearing = tokens, scene_sight.walls, *what_decides_view(campaign, scene)
        found = list(scene_sight.cached("tokens in sight", bearing, find))
        looking = watchers(campaign, scene)
        eyes = np.array([token.eye for token in looking]).reshape(-1, 2)
        hand = fog.by_hand_at(scene, painted, eyes)
        found += compress(looking, hand != fog.HIDDEN)
        if not scene.sight and veils_on(campaign, scene_id):
            found += _party_on_revealed_ground(campaign, scene)
        return frozenset(token.id for token in found)

    roofs = campaign.find(Cutout, scene_id=scene_id, tier="roof")
    inputs = *_all_that_bears_on_vision(campaign, scene_sight), painted, roofs
    return scene_sight.cached("tokens", inputs, work_out)


def _party_on_revealed_ground(campaign: Campaign, scene: Scene) -> list[Token]:
    """Return the party's tokens that show on a scene without sight, be they in a veil or not."""
    board = campaign.board(scene.id)
    party = [each for each in board.tokens if board.presence(each).side == "party"]
    painted = campaign.find(FogTile, scene_id=scene.id)

    def is_revealed(points: Floats) -> Mask:
        return np.asarray(fog.by_hand_at(scene, painted, points) == fog.REVEALED)

    return tokens_seen_by(campaign, party, is_revealed)


def seen_tokens(campaign: Campaign, scene_id: int) -> list[Token]:
    """Return the tokens that belong in the players' picture: in view, and not hidden."""
    shown = tokens_in_view(campaign, scene_id)
    return [token for token in campaign.tokens(scene_id) if token.id in shown and not token.hidden]


def is_seen(campaign: Campaign, token: Token) -> bool:
    """Return whether a token belongs in the players' picture."""
    return not token.hidden and token.id in tokens_in_view(campaign, token.scene_id)


def is_known(campaign: Campaign, scene_id: int | None, character_id: int) -> bool:
    """Return whether a character may be named to the players: seen, or one of their heroes.

    One on another floor must be seen by a hero there, and have the number that they know it by.
    """
    token = campaign.locate(character_id, scene_id)
    if campaign.sheet(character_id).who.open:
        return token is None or not token.hidden
    if token and token.scene_id != scene_id:
        character = campaign.get(Character, character_id)
        if (copy_number(character) and not character.met) or not has_hero(campaign, token.scene_id):
            return False
    return token is not None and is_seen(campaign, token)


def has_hero(campaign: Campaign, scene_id: int) -> bool:
    """Return whether one of the party's heroes stands on a scene, and is not hidden."""
    heroes = campaign.find(Character, role="hero", side="party")
    tokens = (campaign.token_of(each.id, scene_id) for each in heroes)
    return any(token and not token.hidden for token in tokens)


def shares_players_fight(campaign: Campaign, scene_id: int | None) -> bool:
    """Return whether a scene has the same fight as the one that the players are shown."""
    fight = campaign.fight(scene_id)
    return fight is not None and fight is campaign.fight(campaign.audience.scene_id)


def may_name(campaign: Campaign, character_id: int) -> bool:
    """Return whether a sheet that the players read may name a character, wherever that one is."""
    if not campaign.has_sheet(character_id):
        return False
    scenes = [token.scene_id for token in campaign.find(Token, character_id=character_id)]
    if not scenes:
        return campaign.sheet(character_id).who.open
    return any(may_tell_of(campaign, scene_id, character_id) for scene_id in scenes)


def known_heroes(campaign: Campaign) -> list[Character]:
    """Return the party's heroes, less any who is hidden wherever it stands."""
    hidden = {token.character_id for token in campaign.find(Token) if token.hidden}
    shown = {token.character_id for token in campaign.find(Token) if not token.hidden}
    party = campaign.find(Character, role="hero", side="party")
    return [hero for hero in party if hero.id in shown or hero.id not in hidden]


def may_tell_of(campaign: Campaign, scene_id: int | None, *character_ids: int) -> bool:
    """Return whether what these characters do on a scene goes into the players' log.

    It must be the players' scene or another of its fight, and they must know each one. Behind a
    freeze or a blackout they know only those whom they saw before it.
    """
    audience = campaign.audience
    if character_ids and shares_players_fight(campaign, scene_id):
        scene_id = audience.scene_id
    if not audience.is_at(scene_id):
        return False
    for character_id in character_ids:
        if not is_known(campaign, scene_id, character_id):
            return False
        token = campaign.locate(character_id, scene_id)
        unshown = token and audience.state == "blind" and token.id not in audience.last_shown
        if unshown and not campaign.sheet(character_id).who.open:
            return False
    return True
