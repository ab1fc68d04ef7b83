"""Builds what the GM's map draws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from vtt.board.token_looks import emblem_of
from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask
from vtt.drawables.gm import GmTokenDecor, GmTokenView
from vtt.drawables.values import AuraView, Badge, CharacterView, MapBase, SceneView, VideoView
from vtt.queries.acting import acting_member
from vtt.queries.colors import color_of
from vtt.queries.condition_icons import condition_icon
from vtt.queries.floors import passage_from, where_it_leads
from vtt.queries.themes import theme_of
from vtt.records.characters import Character, Token, shown_facing
from vtt.records.scenes import FogTile, Scene
from vtt.secrecy.visibility import players_vision, tokens_seen_by, vision_of
from vtt.views.cutouts import gm_cutouts
from vtt.views.walls import gm_lines

# Most tokens have the same. One that is shared is quicker to make, and to tell from another.
_decor = lru_cache(maxsize=256)(GmTokenDecor)


class GmViewBuilder:
    """Builds the GM's drawables from a campaign.

    It keeps portraits, looks and tokens, so that what has not changed stays identical.
    """

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._portraits: dict[str, bytes] = {}
        self._damaged: dict[str, int] = {}  # by key, the files' revision when it was found so
        self._looks: dict[int, tuple[object, CharacterView]] = {}
        self._pieces: dict[int, tuple[object, GmTokenView]] = {}

    def ground(self, scene: Scene) -> MapBase:
        curtain = theme_of(self.campaign) if scene.stage else None
        video = VideoView(scene.video, scene.video_turns) if scene.video else None
        return MapBase(scene.width, scene.height, scene.grid, scene.picture, curtain, video)

    def cover(self, scene: Scene) -> FogMask:
        """Return the scene's fog: what the players see, remember or have been shown by hand."""
        scene_sight = self.campaign.sight(scene.id)
        vision = players_vision(self.campaign, scene.id)
        if scene.stage:
            return scene_sight.cached("cover", (vision,), lambda: self.lighting(scene))
        painted = self.campaign.find(FogTile, scene_id=scene.id)
        return scene_sight.cached(
            "cover", (vision, painted), lambda: scene_sight.cover(vision, painted)
        )

    def preview(self, token: Token) -> tuple[FogMask, set[int]]:
        """Return what and whom a token would see from where it is said to be. None is explored."""
        scene = self.campaign.get(Scene, token.scene_id)
        tokens = self.campaign.tokens(token.scene_id)
        vision = vision_of(self.campaign, scene, [token], moved=token)
        seen = tokens_seen_by(self.campaign, tokens, vision.sees)
        cover = FogMask(self.campaign.sight(scene.id).in_sight(vision), scene.fog_step)
        return cover, {token.id, *(each.id for each in seen)}

    def lighting(self, scene: Scene) -> FogMask:
        """Return how the scene is lit, as if all of it were in sight."""
        vision = vision_of(self.campaign, scene, ())
        return FogMask(self.campaign.sight(scene.id).all_lit(vision), scene.fog_step)

    def whole(self, scene: Scene) -> SceneView:
        """Return the GM's version of a scene for export: every token and drawing, and no fog."""
        fight = self.campaign.fight(scene.id)
        slot = fight.turns.current if fight else None
        acting = acting_member(slot.members, self.campaign.sheet, ()) if slot else None
        pieces = tuple(self.piece(token, acting) for token in self.campaign.tokens(scene.id))
        lines = gm_lines(self.campaign, scene.id, all_of_them=False)
        return SceneView(self.ground(scene), None, pieces, lines, gm_cutouts(self.campaign, scene))

    def look(self, character_id: int) -> CharacterView:
        """Return a character's true appearance."""
        campaign = self.campaign
        character = campaign.get(Character, character_id)
        sheet = campaign.sheet(character_id)
        color = color_of(campaign, character)
        inputs = sheet, character, color, campaign.settings.own_conditions, campaign.files.revision
        built_from, look = self._looks.get(character_id, (None, None))
        if look is None or built_from != inputs:
            bare = CharacterView(
                name=character.name,
                side=character.side,
                portrait=self.portrait(character.picture),
                color=color,
                figure=self.portrait(character.figure),
            )
            look = true_look(bare, sheet, partial(condition_icon, campaign))
            self._looks[character_id] = inputs, look
        return look

    def piece(self, token: Token, acting: int | None = None) -> GmTokenView:
        """Return a token as the GM's map draws it. `acting` is the character who wears the ring."""
        look = self.look(token.character_id)
        is_acting = token.character_id == acting
        if token.leads_to or token.elevation:  # which depend on other records too
            return self._piece(token, look, is_acting)
        built_from, piece = self._pieces.get(token.id, (None, None))
        if piece is None or piece.look is not look or built_from != (token, is_acting):
            piece = self._piece(token, look, is_acting)
            self._pieces[token.id] = (token, is_acting), piece
        return piece

    def _piece(self, token: Token, look: CharacterView, is_acting: bool) -> GmTokenView:
        if passage := passage_from(self.campaign, token):
            where = where_it_leads(self.campaign, passage)
            look = replace(look, name=where[0].upper() + where[1:])
        aura = token.aura
        decor = _decor(
            facing=shown_facing(token, self.campaign.get(Character, token.character_id)),
            height=self.height_label(token),
            aura=AuraView(aura.cells, aura.color) if aura else None,
            locked=token.locked,
            secret_aura=aura is not None and aura.secret,
        )
        return GmTokenView(
            id=token.id,
            at=token.at,
            size=token.size,
            look=look,
            acting=is_acting and not look.out,
            trim=decor,
            hidden=token.hidden,
        )

    def height_label(self, token: Token) -> str:
        """Return a token's elevation, such as "+20 ft", or nothing if it is on the ground."""
        if not token.elevation:
            return ""
        grid = self.campaign.get(Scene, token.scene_id).grid
        return f"{token.elevation:+g} {self.campaign.game.system.unit or grid.unit}".strip()

    def portrait(self, key: str | None) -> bytes | None:
        """Return a stored picture, or None if there is none or it is damaged."""
        if key is None:
            return None
        files = self.campaign.files
        if key not in self._portraits and self._damaged.get(key) != files.revision:
            try:
                self._portraits[key] = files.read(key)
            except Refusal:  # a damaged portrait must not cost the GM the token
                self._damaged[key] = files.revision
        return self._portraits.get(key)


def true_look(bare: CharacterView, sheet: Sheet, icon_of: Callable[[str], str]) -> CharacterView:
    """Return how the GM sees a character with that sheet. `icon_of` gives a condition's icon."""
    if prop := sheet.prop:
        return replace(bare, out=True, icon=prop.icon)
    badges = tuple(
        Badge(sheet.game.system.condition(held.name).label, icon_of(held.name), held.rounds)
        for held in sheet.conditions
    )
    return replace(bare, health=sheet.health, badges=badges, out=sheet.out, emblem=emblem_of(sheet))
