"""What the players can see. Every decision about a secret starts here."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from vtt import fog
from vtt.grid import Point
from vtt.masks import Floats, Mask
from vtt.records import Character, FogTile, Light, Scene, Token
from vtt.sight.areas import Area
from vtt.sight.vision import Eye, Source, Vision

if TYPE_CHECKING:
    from vtt.campaign import Campaign


def watchers(campaign: Campaign, scene: Scene) -> list[Token]:
    """The tokens through whose eyes the players look."""
    if not scene.sight:
        return []
    if chosen := campaign.maybe(Token, scene.watcher):
        return [chosen]
    party = {each.id for each in campaign.find(Character, side="party")}
    here = (t for t in campaign.tokens(scene.id) if t.character_id in party and not t.hidden)
    return [token for token in here if not campaign.sheet(token.character_id).out]


def eye_of(campaign: Campaign, token: Token, at: Point | None = None, lit: float = 0) -> Eye:
    """From where it stands, or from somewhere on its way, with `lit` cells lit around it."""
    lookout, eyes = (
        campaign.lookout(token.scene_id),
        campaign.get(Character, token.character_id).eyes,
    )
    cell = lookout.scene.grid.cell
    in_the_dark = max(eyes.dark, lit) * cell if lookout.scene.ambient == "dark" else 0
    return lookout.eye(
        at or token.eye, None if eyes.reach is None else eyes.reach * cell, in_the_dark
    )


def beams_on(
    campaign: Campaign, scene: Scene, moved: Token | None = None
) -> tuple[tuple[Source, Area], ...]:
    """A hidden token's lamp is out, or it would give its bearer away."""
    lookout, cell = campaign.lookout(scene.id), scene.grid.cell
    sources = [
        Source(each.at, each.bright, each.reach, each.color, each.cone, each.direction)
        for each in campaign.find(Light, scene_id=scene.id)
        if each.on
    ]
    for token in campaign.tokens(scene.id):
        token = moved if moved and moved.character_id == token.character_id else token
        lamp = campaign.get(Character, token.character_id).lamp
        if lamp and (token is moved or not token.hidden):
            turn = token.facing if lamp.cone < 360 else 0
            sources.append(
                Source(token.eye, lamp.bright * cell, lamp.dim * cell, lamp.color, lamp.cone, turn)
            )
    return tuple((each, lookout.area(each.at, each.dim)) for each in sources if each.dim > 0)


def vision_of(
    campaign: Campaign, scene: Scene, tokens: Iterable[Token], moved: Token | None = None
) -> Vision:
    beams = () if scene.ambient == "day" else beams_on(campaign, scene, moved)
    return Vision(scene.ambient, tuple(eye_of(campaign, token) for token in tokens), beams)


def players_vision(campaign: Campaign, scene_id: int) -> Vision:
    lookout = campaign.lookout(scene_id)
    scene, lights = lookout.scene, campaign.find(Light, scene_id=scene_id)
    cast = campaign.tokens(scene_id), campaign.find(Character), campaign.game
    return lookout.latest(
        "vision",
        (scene, lookout.walls, lights, *cast),
        lambda: vision_of(campaign, scene, watchers(campaign, scene)),
    )


def in_view(campaign: Campaign, scene_id: int, points: Floats) -> Mask:
    """Revealed by hand, or in sight and not hidden by hand."""
    scene = campaign.get(Scene, scene_id)
    hand = fog.by_hand_at(scene, campaign.find(FogTile, scene_id=scene_id), points)
    sighted = players_vision(campaign, scene_id).sees(points)
    return np.asarray((hand == fog.REVEALED) | ((hand == fog.UNSET) & sighted))


def tokens_in_view(campaign: Campaign, scene_id: int) -> frozenset[int]:
    """By their centres, hidden or not. Those who look are shown even in the dark."""
    tokens, painted = campaign.tokens(scene_id), campaign.find(FogTile, scene_id=scene_id)

    def work_out() -> frozenset[int]:
        scene = campaign.get(Scene, scene_id)
        points = np.array([token.eye for token in tokens]).reshape(-1, 2)
        found = {tokens[place].id for place in np.flatnonzero(in_view(campaign, scene_id, points))}
        looking = watchers(campaign, scene)
        hand = fog.by_hand_at(scene, painted, np.array([t.eye for t in looking]).reshape(-1, 2))
        return frozenset(
            found | {t.id for t, h in zip(looking, hand, strict=True) if h != fog.HIDDEN}
        )

    inputs = players_vision(campaign, scene_id), tokens, painted
    return campaign.lookout(scene_id).latest("tokens", inputs, work_out)


def is_seen(campaign: Campaign, token: Token) -> bool:
    return not token.hidden and token.id in tokens_in_view(campaign, token.scene_id)


def is_known(campaign: Campaign, scene_id: int | None, character_id: int) -> bool:
    """Whether a character may be named to the players: seen, or one of their own heroes."""
    token = None if scene_id is None else campaign.token_of(character_id, scene_id)
    character = campaign.get(Character, character_id)
    if character.role == "hero" and character.side == "party":
        return token is None or not token.hidden
    return token is not None and is_seen(campaign, token)
