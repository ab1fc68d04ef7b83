"""Builds what the players are told, from an allow-list."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import islice

import numpy as np

from rules.sheets.sheet import SHARED_ID
from vtt.drawables.fog import FogMask
from vtt.drawables.players import Glide, PlayersView
from vtt.drawables.values import AuraView, Lines, SceneView, TokenDecor, TokenView, ZoneView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask
from vtt.queries.themes import theme_of
from vtt.records.characters import Character, Token, shown_facing
from vtt.records.cutouts import Cutout
from vtt.records.scenes import Scene
from vtt.secrecy.drawings import SketchClipper
from vtt.secrecy.roofs import closed_over, under_roofs
from vtt.secrecy.shown_cutouts import CutoutClipper
from vtt.secrecy.visibility import (
    in_view,
    seen_tokens,
    tokens_in_view,
    tokens_seen_by,
    veils_on,
    watchers,
)
from vtt.sight.vision import Vision
from vtt.store.history import Change
from vtt.views.cutouts import bare_cutouts, cutouts_in_line, players_cutouts, remembered_props
from vtt.views.glides import in_file, points_of_moves
from vtt.views.gm import GmViewBuilder
from vtt.views.hearing import Hearing
from vtt.views.known_order import KnownOrder
from vtt.views.looks import Looks
from vtt.views.moods import MoodViewBuilder
from vtt.views.rolls import last_roll
from vtt.views.shared_sheet import shared_view
from vtt.views.stage import stage_view
from vtt.views.walls import players_walls, public_sketches, walls_seen, walls_without_secrets
from vtt.views.zones import bare_zones, players_zones, zones_in_line

_MOST_GLIDES = 40
_STRIDE = 0.75  # cells


class PlayersViewBuilder:
    """Builds the players' view of a scene from a campaign.

    Each value is built field by field, never copied from the GM's, so that a field that is added
    there does not reach the players by default.
    """

    def __init__(self, gm_builder: GmViewBuilder) -> None:
        self._gm_builder = gm_builder
        self._campaign = gm_builder.campaign
        self.looks = Looks(gm_builder)
        self.order = KnownOrder(self._campaign, self.looks)
        self.hearing = Hearing(self._campaign)
        self._clipper = SketchClipper()
        self._cutout_clipper = CutoutClipper()
        self._moods = MoodViewBuilder(self._campaign, for_players=True)

    def view(self, scene_id: int | None) -> PlayersView:
        """Return a scene as the players see it, with the turn order, party and latest roll."""
        campaign = self._campaign
        scene = campaign.maybe(Scene, scene_id)
        shared = shared_view(campaign.sheet(SHARED_ID), self.looks.wording())
        if scene is None:
            self.looks.forget_those_seen()
            return PlayersView(
                theme=theme_of(campaign),
                shared=shared,
                roll=last_roll(campaign, None, self.looks.spoken),
            )
        seen = seen_tokens(campaign, scene.id)
        self.looks.name_those_seen(scene.id, seen)
        turns, acting = self.order.view(scene)
        fight = campaign.fight(scene.id)
        fighters = set(fight.turns.members if fight else ())
        cover = self._gm_builder.cover(scene).for_players
        cover, cutouts = players_cutouts(campaign, scene, cover, self._cutout_clipper)
        zones = players_zones(campaign, scene, cover)
        return PlayersView(
            ground=self._gm_builder.ground(scene),
            cover=cover,
            pieces=tuple(self._piece(token, acting, fighters) for token in seen),
            lines=self._lines(scene, cover, players_walls(campaign, scene, cover), zones),
            cutouts=cutouts,
            props=remembered_props(campaign, scene, cover, self._gm_builder.portrait),
            theme=theme_of(campaign),
            stage=stage_view(campaign, scene),
            mood=self._moods.view(scene, cover),
            turns=turns,
            acting=tuple(token.id for token in seen if token.character_id in self.order.acting),
            party=self.looks.party(scene, acting),
            shared=shared,
            roll=last_roll(campaign, scene.id, self.looks.spoken),
        )

    def bare(self, scene: Scene) -> SceneView:
        """Return all of the map with nobody on it, to print for figures."""
        walls = walls_without_secrets(self._campaign.sight(scene.id))
        sketches = public_sketches(self._campaign, scene.id)
        lines = Lines(walls, sketches, bare_zones(self._campaign, scene.id))
        cutouts = bare_cutouts(self._campaign, scene.id)
        return SceneView(self._gm_builder.ground(scene), lines=lines, cutouts=cutouts)

    def line_of_sight(self, scene: Scene, origin: Point) -> SceneView:
        """Return all that is in line with a point, whatever the fog and light."""
        scene_sight = self._campaign.sight(scene.id)
        veils = veils_on(self._campaign, scene.id)
        vision = Vision("day", (scene_sight.eye(origin, None, veils=veils),), veils=veils)
        roofs = closed_over(self._campaign.find(Cutout, scene_id=scene.id), [origin])

        def sees(points: Floats) -> Mask:
            return np.asarray(vision.sees(points) & ~under_roofs(roofs, points))

        tokens = [token for token in self._campaign.tokens(scene.id) if not token.hidden]
        seen = tokens_seen_by(self._campaign, tokens, sees)
        self.looks.name_those_seen(scene.id, seen)
        cover = FogMask(scene_sight.in_sight(vision), scene.fog_step).for_players
        cover, cutouts = cutouts_in_line(self._campaign, scene, cover, roofs)
        zones = zones_in_line(self._campaign, scene, origin, roofs)
        return SceneView(
            ground=self._gm_builder.ground(scene),
            cover=cover,
            pieces=tuple(map(self._piece, seen)),
            lines=self._lines(scene, cover, walls_seen(scene_sight, cover, sees), zones),
            cutouts=cutouts,
        )

    def glides(
        self, scene_id: int, changes: Iterable[Change], were_seen: Set[int], undone: bool = False
    ) -> list[Glide]:
        """Return the visible stretch of each move by one who was seen before it, or is after it."""
        campaign = self._campaign
        grid = campaign.get(Scene, scene_id).grid
        walls = campaign.sight(scene_id).walls
        shown = tokens_in_view(campaign, scene_id) | were_seen
        moves = (
            (was, now)
            for was, now in ((change.before, change.after) for change in changes)
            if isinstance(was, Token) and isinstance(now, Token) and now.id in shown
            if was.scene_id == now.scene_id == scene_id
            if not (was.hidden or now.hidden or was.at == now.at)
        )
        glides = list[Glide]()
        while batch := list(islice(moves, _MOST_GLIDES - len(glides))):
            ways = points_of_moves(grid, walls, batch, undone)
            movers = (now for _, now in batch)
            for token, points in self._seen_stretches(scene_id, [*zip(movers, ways, strict=True)]):
                if len(points) > 1:
                    piece = _last_seen(self._piece(token), points)
                    glides.append(Glide(piece, tuple(points), grid.cell * _STRIDE))
        return in_file(grid, reversed(glides) if undone else glides)

    def _seen_stretches(
        self, scene_id: int, moves: Sequence[tuple[Token, list[Point]]]
    ) -> Iterator[tuple[Token, list[Point]]]:
        """Yield each move with only its points that are seen. Sight is asked once for them all."""
        campaign = self._campaign
        looking = {token.id for token in watchers(campaign, campaign.get(Scene, scene_id))}
        asked = [point for token, points in moves if token.id not in looking for point in points]
        seen = iter(in_view(campaign, scene_id, np.array(asked)) if asked else ())
        for token, points in moves:
            yield token, points if token.id in looking else [each for each in points if next(seen)]

    def _piece(
        self, token: Token, acting: int | None = None, fighters: Set[int] = frozenset()
    ) -> TokenView:
        look = self.looks.look(token.character_id)
        aura = token.aura
        decor = TokenDecor(
            facing=shown_facing(token, self._campaign.get(Character, token.character_id)),
            height=self._gm_builder.height_label(token),
            aura=AuraView(aura.cells, aura.color) if aura and not aura.secret else None,
        )
        return TokenView(
            id=token.id,
            at=token.at,
            size=token.size,
            look=look,
            acting=token.character_id == acting and not look.out,
            hero=self._campaign.sheet(token.character_id).who.open,
            trim=decor,
            fighting=token.character_id in fighters,
        )

    def _lines(
        self, scene: Scene, cover: FogMask, walls: Floats, zones: tuple[ZoneView, ...]
    ) -> Lines:
        """Return the drawings that are not under the fog, with these walls and zones."""
        sketches = self._clipper.clip(public_sketches(self._campaign, scene.id), cover)
        return Lines(walls, sketches, zones)


def _last_seen(piece: TokenView, points: Sequence[Point]) -> TokenView:
    """Return a token as it is where it is last seen on its move: the rest is a secret."""
    (from_x, from_y), (x, y) = points[-2:]
    if piece.trim.facing is not None and math.dist((x, y), piece.at) > 1e-6:
        facing = round(math.degrees(math.atan2(y - from_y, x - from_x)) % 360, 1)
        piece = replace(piece, trim=replace(piece.trim, facing=facing))
    return replace(piece, at=(x, y))
