"""Builds what the GM's map draws and, from an allow-list, what the players are told."""

from __future__ import annotations

from functools import partial
from itertools import compress

import numpy as np

from rules.errors import Refusal
from rules.sheet import Sheet
from rules.spec import holds
from rules.turns import Slot
from vtt.campaign import Campaign
from vtt.grid import Point
from vtt.records import Character, FogTile, LogEntry, Scene, Token
from vtt.seen import in_view, is_known, players_vision, tokens_in_view, vision_of
from vtt.sight.vision import Vision
from vtt.view import Badge, Cover, Ground, Look, Piece, PlayersView, PublicRoll, TurnRow
from vtt.wall_lines import gm_lines, players_lines


class Viewer:
    """Keeps portraits and looks between calls, so that what has not changed stays identical."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._portraits: dict[str | None, bytes | None] = {None: None}
        self._looks: dict[int, tuple[Sheet, Look]] = {}

    def ground(self, scene: Scene) -> Ground:
        return Ground(scene.width, scene.height, scene.grid, scene.picture)

    def cover(self, scene: Scene) -> Cover:
        lookout, vision = self._campaign.lookout(scene.id), players_vision(self._campaign, scene.id)
        painted = self._campaign.find(FogTile, scene_id=scene.id)
        return lookout.latest("cover", (vision, painted), lambda: lookout.cover(vision, painted))

    def preview(self, token: Token) -> tuple[Cover, set[int]]:
        """What a token would see from where it is said to be, and whom. Nothing is explored."""
        scene, tokens = (
            self._campaign.get(Scene, token.scene_id),
            self._campaign.tokens(token.scene_id),
        )
        vision = vision_of(self._campaign, scene, [token], moved=token)
        seen = vision.sees(np.array([each.eye for each in tokens]))
        cover = Cover(self._campaign.lookout(scene.id).in_sight(vision), scene.fog_step)
        return cover, {token.id, *(each.id for each in compress(tokens, seen))}

    def lighting(self, scene: Scene) -> Cover:
        """As if all of it were in sight."""
        vision = vision_of(self._campaign, scene, ())
        return Cover(self._campaign.lookout(scene.id).all_lit(vision), scene.fog_step)

    def whole(self, scene: Scene) -> PlayersView:
        """The GM's, with no fog."""
        pieces = tuple(map(self.piece, self._campaign.tokens(scene.id)))
        lines = gm_lines(self._campaign, scene.id, all_of_them=False)
        return PlayersView(self.ground(scene), None, pieces, lines=lines)

    def line_of_sight(self, scene: Scene, origin: Point) -> PlayersView:
        """All that is in line with a point, whatever the fog and light."""
        lookout = self._campaign.lookout(scene.id)
        vision = Vision("day", (lookout.eye(origin, None),))
        tokens = [token for token in self._campaign.tokens(scene.id) if not token.hidden]
        seen = compress(tokens, vision.sees(np.array([t.eye for t in tokens]).reshape(-1, 2)))
        pieces = tuple(Piece(t.id, t.at, t.size, self._public_look(t.character_id)) for t in seen)
        cover = Cover(lookout.in_sight(vision), scene.fog_step)
        lines = players_lines(self._campaign, scene.id, cover, vision.sees)
        return PlayersView(self.ground(scene), cover, pieces, lines=lines)

    def look(self, character_id: int) -> Look:
        sheet = self._campaign.sheet(character_id)
        known, look = self._looks.get(character_id, (None, None))
        if look is None or known is not sheet:
            look = self._look(self._campaign.get(Character, character_id), sheet)
            self._looks[character_id] = sheet, look
        return look

    def _look(self, character: Character, sheet: Sheet) -> Look:
        held = [(sheet.game.system.condition(each.name), each) for each in sheet.conditions]
        badges = tuple(
            Badge(kind.label, kind.icon, each.rounds, each.secret) for kind, each in held
        )
        portrait = self._portrait(character.picture)
        if prop := sheet.prop:
            return Look(character.name, character.side, portrait, out=True, icon=prop.icon)
        return Look(character.name, character.side, portrait, sheet.health, badges, sheet.out)

    def piece(self, token: Token) -> Piece:
        fight = self._campaign.fight(token.scene_id)
        acting = fight is not None and fight.turns.acts(str(token.character_id))
        return Piece(
            token.id, token.at, token.size, self.look(token.character_id), acting, token.hidden
        )

    def players_view(self, scene_id: int | None) -> PlayersView:
        campaign = self._campaign
        if (scene := campaign.maybe(Scene, scene_id)) is None:
            return PlayersView(roll=self._last_roll(None))
        round_number, slots, acting = self._public_turns(scene)
        acting_keys = acting.members if acting else ()
        shown = tokens_in_view(campaign, scene.id)
        seen = [
            token for token in campaign.tokens(scene.id) if token.id in shown and not token.hidden
        ]
        pieces = tuple(
            Piece(
                t.id,
                t.at,
                t.size,
                self._public_look(t.character_id),
                str(t.character_id) in acting_keys,
            )
            for t in seen
        )
        rows = tuple(
            TurnRow(self._public_look(int(key)), key in acting_keys)
            for key in dict.fromkeys(key for slot in slots for key in slot.members)
            if is_known(campaign, scene.id, int(key))
        )
        roll = self._last_roll(scene.id)
        cover = self.cover(scene)
        lines = players_lines(campaign, scene.id, cover, partial(in_view, campaign, scene.id))
        return PlayersView(self.ground(scene), cover, pieces, round_number, rows, roll, lines)

    def _public_look(self, character_id: int) -> Look:
        """No secret conditions and, beyond the party, no hit points or rounds left."""
        look, sheet = self.look(character_id), self._campaign.sheet(character_id)
        if look.icon:
            return look
        shown = tuple(each for each in sheet.applied if not each.secret)
        seeming = sheet if shown == sheet.applied else sheet.with_conditions(shown)
        party = look.side == "party"
        badges = tuple(
            Badge(b.label, b.icon, b.rounds if party else None) for b in look.badges if not b.secret
        )
        badges += () if party or seeming.out else self._sensed(sheet)
        return Look(
            look.name,
            look.side,
            look.portrait,
            seeming.health if party else None,
            badges,
            seeming.out,
        )

    def _sensed(self, sheet: Sheet) -> tuple[Badge, ...]:
        """The first thing that any hero's senses tell of them."""
        if not sheet.game.system.senses:
            return ()
        heroes = self._campaign.find(Character, role="hero", side="party")
        party = [
            each for each in (self._campaign.sheet(hero.id) for hero in heroes) if not each.out
        ]
        for sense in sheet.game.system.senses:
            if holds(sense.of, sheet) and any(holds(sense.viewer, hero) for hero in party):
                return (Badge(sense.text.fill(sheet), "heart-pulse"),)
        return ()

    def _public_turns(self, scene: Scene) -> tuple[int, list[Slot], Slot | None]:
        """While an unseen creature acts, the players' order stays on the turn before."""
        campaign = self._campaign
        if (fight := campaign.fight(scene.id)) is None:
            return 0, [], None
        order = fight.turns
        slots = [
            s for s in order.slots if any(is_known(campaign, scene.id, int(k)) for k in s.members)
        ]
        if not slots:
            return 0, [], None

        def could_act(slot: Slot) -> bool:
            return slot in slots and not all(campaign.sheet(int(key)).out for key in slot.members)

        shown = order if order.current in slots else order.stepped(-1, could_act)
        shown = shown or order.stepped(1, could_act)
        return (shown or order).round, slots, shown.current if shown else None

    def _last_roll(self, scene_id: int | None) -> PublicRoll | None:
        entries = self._campaign.newest(LogEntry, 20, public=True, undone=False, corrected=False)
        for entry in entries:
            if entry.scene_id in (None, scene_id) and entry.replay:
                return PublicRoll(
                    entry.title, tuple(each.public for each in entry.lines if each.public)
                )
        return None

    def _portrait(self, key: str | None) -> bytes | None:
        if key is not None and key not in self._portraits:
            try:
                self._portraits[key] = self._campaign.pictures.read(key)
            except Refusal:
                self._portraits[key] = None  # a damaged portrait must not cost the GM the token
        return self._portraits[key]
