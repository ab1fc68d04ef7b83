"""Builds what the GM's map draws and, from an allow-list, what the players are told."""

from __future__ import annotations

from rules.errors import Refusal
from rules.sheet import Sheet
from rules.spec import holds
from rules.turns import Slot
from vtt import fog
from vtt.campaign import Campaign
from vtt.records import Character, FogTile, LogEntry, Scene, Token
from vtt.seen import is_known, is_seen
from vtt.view import Badge, Cover, Ground, Look, Piece, PlayersView, PublicRoll, TurnRow


class Viewer:
    """Keeps portraits and masks between calls, so that what has not changed stays identical."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._portraits: dict[str | None, bytes | None] = {None: None}
        self._covers: dict[int, tuple[tuple[FogTile, ...], Cover]] = {}

    def ground(self, scene: Scene) -> Ground:
        return Ground(scene.width, scene.height, scene.grid, scene.picture)

    def cover(self, scene: Scene) -> Cover:
        tiles = self._campaign.find(FogTile, scene_id=scene.id)
        known, cover = self._covers.pop(scene.id, (None, None))
        if cover is None or known != tiles:
            cover = Cover(fog.covered(scene, tiles), scene.fog_step)
            cover.mask.flags.writeable = False
        # Two are enough: the GM's scene and the players'.
        self._covers = dict([*self._covers.items(), (scene.id, (tiles, cover))][-2:])
        return cover

    def look(self, character_id: int) -> Look:
        character = self._campaign.get(Character, character_id)
        sheet = self._campaign.sheet(character_id)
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
        seen = [token for token in campaign.tokens(scene.id) if is_seen(campaign, token)]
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
        return PlayersView(self.ground(scene), self.cover(scene), pieces, round_number, rows, roll)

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
