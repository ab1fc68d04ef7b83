"""Builds what the GM's map draws."""

from __future__ import annotations

from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.drawables.values import (
    Badge,
    CharacterView,
    FogMask,
    MapBase,
    PlayersView,
    TokenDecor,
    TokenView,
)
from vtt.records import Character, FogTile, Scene, Token
from vtt.secrecy.visibility import players_vision, tokens_seen_by, vision_of
from vtt.views.walls import gm_lines


class GmViewBuilder:
    """Keeps portraits and looks between calls, so that what has not changed stays identical."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._portraits: dict[str | None, bytes | None] = {None: None}
        self._looks: dict[int, tuple[Sheet, CharacterView]] = {}

    def ground(self, scene: Scene) -> MapBase:
        return MapBase(scene.width, scene.height, scene.grid, scene.picture)

    def cover(self, scene: Scene) -> FogMask:
        scene_sight = self.campaign.sight(scene.id)
        vision = players_vision(self.campaign, scene.id)
        painted = self.campaign.find(FogTile, scene_id=scene.id)
        return scene_sight.latest(
            "cover", (vision, painted), lambda: scene_sight.cover(vision, painted)
        )

    def preview(self, token: Token) -> tuple[FogMask, set[int]]:
        """What a token would see from where it is said to be, and whom. Nothing is explored."""
        scene = self.campaign.get(Scene, token.scene_id)
        tokens = self.campaign.tokens(token.scene_id)
        vision = vision_of(self.campaign, scene, [token], moved=token)
        seen = tokens_seen_by(self.campaign, tokens, vision.sees)
        cover = FogMask(self.campaign.sight(scene.id).in_sight(vision), scene.fog_step)
        return cover, {token.id, *(each.id for each in seen)}

    def lighting(self, scene: Scene) -> FogMask:
        """As if all of it were in sight."""
        vision = vision_of(self.campaign, scene, ())
        return FogMask(self.campaign.sight(scene.id).all_lit(vision), scene.fog_step)

    def whole(self, scene: Scene) -> PlayersView:
        """The GM's, with no fog."""
        pieces = tuple(map(self.piece, self.campaign.tokens(scene.id)))
        lines = gm_lines(self.campaign, scene.id, all_of_them=False)
        return PlayersView(self.ground(scene), None, pieces, lines=lines)

    def look(self, character_id: int) -> CharacterView:
        sheet = self.campaign.sheet(character_id)
        known, look = self._looks.get(character_id, (None, None))
        if look is None or known is not sheet:
            look = self._look(self.campaign.get(Character, character_id), sheet)
            self._looks[character_id] = sheet, look
        return look

    def _look(self, character: Character, sheet: Sheet) -> CharacterView:
        held = [(sheet.game.system.condition(each.name), each) for each in sheet.conditions]
        badges = tuple(
            Badge(kind.label, kind.icon, each.rounds, each.secret) for kind, each in held
        )
        portrait = self.portrait(character.picture)
        if prop := sheet.prop:
            return CharacterView(character.name, character.side, portrait, out=True, icon=prop.icon)
        return CharacterView(
            character.name, character.side, portrait, sheet.health, badges, sheet.out
        )

    def piece(self, token: Token) -> TokenView:
        fight = self.campaign.fight(token.scene_id)
        acting = fight is not None and fight.turns.acts(str(token.character_id))
        look = self.look(token.character_id)
        acting &= not look.out
        return TokenView(
            token.id, token.at, token.size, look, acting, token.hidden, trim=self.trim(token)
        )

    def trim(self, token: Token) -> TokenDecor:
        height = ""
        aura = token.aura
        if token.elevation:
            unit = (
                self.campaign.game.system.unit or self.campaign.get(Scene, token.scene_id).grid.unit
            )
            height = f"{token.elevation:+g} {unit}".strip()
        return TokenDecor(
            token.facing if token.pointing else None,
            height,
            token.locked,
            (aura.cells, aura.color, aura.secret) if aura else None,
        )

    def portrait(self, key: str | None) -> bytes | None:
        if key is not None and key not in self._portraits:
            try:
                self._portraits[key] = self.campaign.pictures.read(key)
            except Refusal:
                self._portraits[key] = None  # a damaged portrait must not cost the GM the token
        return self._portraits[key]
