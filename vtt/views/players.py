"""Builds what the players are told, from an allow-list."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import compress, pairwise

import numpy as np

from rules.combat.order import Slot
from rules.combat.order_kinds import order_kind
from rules.combat.sides import SIDE_NAMES
from rules.dice.values import as_number, show_value
from rules.errors import Refusal
from rules.schema.formulas import holds
from rules.sheets.sheet import SHARED_ID, Applied, Sheet
from rules.sheets.values import applies
from vtt.drawables.players import Glide, Hero, PlayersView, TurnOrderView, TurnRow
from vtt.drawables.values import (
    AuraView,
    Badge,
    CharacterView,
    FogMask,
    Lines,
    SceneView,
    TokenDecor,
    TokenView,
)
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask
from vtt.queries.acting import acting_member
from vtt.queries.colors import color_of
from vtt.queries.condition_icons import condition_icon
from vtt.queries.themes import theme_of
from vtt.records import Character, Scene, Token
from vtt.secrecy.drawings import SketchClipper
from vtt.secrecy.numbering import copy_number, dealt_numbers
from vtt.secrecy.public_names import players_wording, public_name
from vtt.secrecy.sheets import apparent_sheet, naming_only
from vtt.secrecy.visibility import (
    in_view,
    is_known,
    may_name,
    seen_tokens,
    tokens_in_view,
    tokens_seen_by,
    watchers,
)
from vtt.sight.vision import Vision
from vtt.store.history import Change
from vtt.text.names import group_name, lone_names
from vtt.views.gm import GmViewBuilder
from vtt.views.rolls import last_roll
from vtt.views.shared_sheet import shared_view
from vtt.views.stage import stage_view
from vtt.views.walls import players_walls, public_sketches, walls_without_secrets

# The word for an enemy that has at least so much of its health.
_HEALTH_WORDS = ((1.0, "unhurt"), (0.5, "hurt"), (0.25, "bloodied"), (0.0, "failing"))
_MOST_GLIDES = 40
Turn = tuple[int, int, int | None]  # the ids of a fight, its round and the id of a slot


class PlayersViewBuilder:
    """Builds the players' view of a scene from a campaign.

    Each value is built field by field, never copied from the GM's, so that a field that is added
    there does not reach the players by default.
    """

    def __init__(self, gm_builder: GmViewBuilder) -> None:
        self._gm_builder = gm_builder
        self._campaign = gm_builder.campaign
        # Copies in the latest view whose numbers the campaign has yet to settle, as they will be.
        self._dealt: dict[int, Character] = {}
        self._apparent_sheets: dict[int, tuple[Sheet, Sheet]] = {}
        self._reword: Callable[[str], str] = str
        self._reword_made_for: tuple[Character, ...] | None = None
        self._clipper = SketchClipper()
        self._lone: dict[str, str] = {}  # in the latest view, the names that need no number
        self._picked: tuple[Turn, int] | None = None  # of a horde, the one that the GM is playing

    def view(self, scene_id: int | None) -> PlayersView:
        """Return a scene as the players see it, with the turn order, party and latest roll."""
        campaign = self._campaign
        scene = campaign.maybe(Scene, scene_id)
        shared = shared_view(campaign.sheet(SHARED_ID), self._wording())
        if scene is None:
            return PlayersView(
                theme=theme_of(campaign), shared=shared, roll=last_roll(campaign, None, self.spoken)
            )
        seen = seen_tokens(campaign, scene.id)
        self._name(scene.id, seen)
        turns, acting = self._turns(scene)
        fight = campaign.fight(scene.id)
        fighters = set(fight.turns.members if fight else ())
        cover = self._gm_builder.cover(scene).for_players
        return PlayersView(
            ground=self._gm_builder.ground(scene),
            cover=cover,
            pieces=tuple(self._piece(token, acting, fighters) for token in seen),
            lines=self._lines(scene, cover, partial(in_view, campaign, scene.id)),
            theme=theme_of(campaign),
            stage=stage_view(campaign, scene),
            turns=turns,
            party=self._party(scene, acting),
            shared=shared,
            roll=last_roll(campaign, scene.id, self.spoken),
        )

    def pick(self, scene_id: int, character_ids: Iterable[int]) -> bool:
        """Note whom the GM has selected. Return whether a horde's ring goes to one of them.

        One whom the players do not see is passed over, or the ring would tell of it.
        """
        fight = self._campaign.fight(scene_id)
        slot = fight.turns.current if fight else None
        if not (fight and slot and len(slot.members) > 1):
            return False
        for each in character_ids:
            if each in slot.members and is_known(self._campaign, scene_id, each):
                before = self._picked
                self._picked = (fight.id, fight.turns.round, slot.id), each
                return self._picked != before
        return False

    def spoken(self, text: str) -> str:
        """Return a text for the latest view, without the number of any who is alone of its kind."""
        for name, plain in self._lone.items():
            text = plain.join(re.split(rf"(?<!\w){re.escape(name)}(?!\w)", text))
        return text

    def bare(self, scene: Scene) -> SceneView:
        """Return all of the map with nobody on it, to print for figures."""
        walls = walls_without_secrets(self._campaign.sight(scene.id))
        lines = Lines(walls, public_sketches(self._campaign, scene.id))
        return SceneView(self._gm_builder.ground(scene), lines=lines)

    def line_of_sight(self, scene: Scene, origin: Point) -> SceneView:
        """Return all that is in line with a point, whatever the fog and light."""
        scene_sight = self._campaign.sight(scene.id)
        vision = Vision("day", (scene_sight.eye(origin, None),))
        tokens = [token for token in self._campaign.tokens(scene.id) if not token.hidden]
        seen = tokens_seen_by(self._campaign, tokens, vision.sees)
        self._name(scene.id, seen)
        cover = FogMask(scene_sight.in_sight(vision), scene.fog_step).for_players
        return SceneView(
            ground=self._gm_builder.ground(scene),
            cover=cover,
            pieces=tuple(map(self._piece, seen)),
            lines=self._lines(scene, cover, vision.sees),
        )

    def glides(self, scene_id: int, changes: Iterable[Change], were_seen: Set[int]) -> list[Glide]:
        """Return the visible stretch of each move by one who was seen before it, or is after it."""
        campaign = self._campaign
        glides = list[Glide]()
        scene = campaign.get(Scene, scene_id)
        walls = campaign.sight(scene_id).walls
        shown = tokens_in_view(campaign, scene_id) | were_seen
        looking = {token.id for token in watchers(campaign, scene)}
        for was, now in ((change.before, change.after) for change in changes):
            if not (isinstance(was, Token) and isinstance(now, Token) and now.id in shown):
                continue
            if was.hidden or now.hidden or was.at == now.at or len(glides) >= _MOST_GLIDES:
                continue
            # An undone move goes back the way that it came.
            way = walls.way_along([was.eye, *now.way, *reversed(was.way), now.at]) or []
            points = [
                point for start, end in pairwise(way) for point in scene.grid.between(start, end, 4)
            ]
            if points and now.id not in looking:
                points = list(compress(points, in_view(campaign, scene_id, np.array(points))))
            if len(points) > 1:
                # It is placed where it is last seen: its real place may be a secret.
                glides.append(Glide(replace(self._piece(now), at=points[-1]), tuple(points)))
        return glides

    def look(self, character_id: int) -> CharacterView:
        """Return a character as the players know it.

        It has no secret conditions and, beyond the party, only what the GM and the rules allow.
        """
        campaign = self._campaign
        character = campaign.get(Character, character_id)
        name = self._numbered_name(character)
        name = self._lone.get(name, name)
        portrait = self._gm_builder.portrait(character.picture)
        sheet = self._apparent(character_id)
        color = color_of(campaign, character)
        if sheet.prop:
            icon = sheet.prop.icon
            return CharacterView(name, character.side, portrait, out=True, icon=icon, color=color)
        party = character.side == "party"
        badges = tuple(self._badge(sheet, held, party) for held in sheet.conditions)
        shown_as = "bar" if party else campaign.settings.enemy_health
        health = sheet.health if shown_as in ("bar", "numbers") else None
        note = "" if party or sheet.out else self._health_note(sheet)
        down = any(sheet.game.system.condition(held.name).fells for held in sheet.conditions)
        return CharacterView(
            name,
            character.side,
            portrait,
            health,
            badges,
            sheet.out,
            note=note,
            color=color,
            down=down,
        )

    def _name(self, scene_id: int, seen: Sequence[Token]) -> None:
        """Work out the numbers of those in view. Only they count, so no number tells of others."""
        self._dealt = dealt_numbers(self._campaign, scene_id, seen)
        characters = (self._campaign.get(Character, token.character_id) for token in seen)
        self._lone = lone_names(
            self._numbered_name(each) for each in characters if copy_number(each)
        )

    def _numbered_name(self, character: Character) -> str:
        return public_name(character if character.met else self._dealt.get(character.id, character))

    def _health_note(self, sheet: Sheet) -> str:
        """Return what the players are told of an enemy's health, in words or numbers."""
        shown_as = self._campaign.settings.enemy_health
        if shown_as == "numbers" and sheet.health is not None:
            return _hit_points(sheet)
        note = self._sensed(sheet)
        if shown_as == "word" and not note and sheet.health is not None:
            return next(word for least, word in _HEALTH_WORDS if sheet.health >= least)
        return note

    def _badge(self, sheet: Sheet, held: Applied, with_rounds: bool) -> Badge:
        condition = sheet.game.system.condition(held.name)
        label = self._wording()(condition.label)
        return Badge(
            label, condition_icon(self._campaign, held.name), held.rounds if with_rounds else None
        )

    def _piece(
        self, token: Token, acting: int | None = None, fighters: Set[int] = frozenset()
    ) -> TokenView:
        look = self.look(token.character_id)
        aura = token.aura
        decor = TokenDecor(
            facing=token.facing if token.pointing else None,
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

    def _lines(self, scene: Scene, cover: FogMask, sees: Callable[[Floats], Mask]) -> Lines:
        """Return the walls and drawings that are not under the fog."""
        walls = players_walls(self._campaign.sight(scene.id), cover, sees)
        return Lines(walls, self._clipper.clip(public_sketches(self._campaign, scene.id), cover))

    def _apparent(self, character_id: int) -> Sheet:
        """Return `apparent_sheet`, made again only when the true sheet has changed."""
        sheet = self._campaign.sheet(character_id)
        made_from, apparent = self._apparent_sheets.get(character_id, (None, sheet))
        if made_from is not sheet:
            apparent = apparent_sheet(sheet)
            self._apparent_sheets[character_id] = sheet, apparent
        return apparent

    def _naming_the_known(self, sheet: Sheet) -> Sheet:
        return naming_only(sheet, partial(may_name, self._campaign))

    def _wording(self) -> Callable[[str], str]:
        """Return `players_wording`, made again only when a character has changed."""
        everyone = self._campaign.find(Character)
        if self._reword_made_for is not everyone:
            self._reword = players_wording(self._campaign)
            self._reword_made_for = everyone
        return self._reword

    def _heroes(self) -> tuple[Character, ...]:
        return self._campaign.find(Character, role="hero", side="party")

    def _sensed(self, sheet: Sheet) -> str:
        """Return the first thing that any hero's senses tell of a creature."""
        for sense in sheet.game.system.senses:
            party = (self._apparent(hero.id) for hero in self._heroes())
            sensing = (not hero.out and holds(sense.viewer, hero) for hero in party)
            if holds(sense.of, sheet) and any(sensing):
                return self._wording()(sense.text.fill(self._naming_the_known(sheet)))
        return ""

    def _party(self, scene: Scene, acting: int | None) -> tuple[Hero, ...]:
        found = []
        for hero in self._heroes():
            token = self._campaign.token_of(hero.id, scene.id)
            if token and not token.hidden:
                sheet = self._apparent(hero.id)
                resources = tuple(map(self._wording(), _resources(self._naming_the_known(sheet))))
                found.append(
                    Hero(self.look(hero.id), _hit_points(sheet), resources, hero.id == acting)
                )
        return tuple(found)

    def _turns(self, scene: Scene) -> tuple[TurnOrderView | None, int | None]:
        """Return the turn order among those who are known, and the one who is acting.

        While an unseen creature acts, the order stays on the turn before.
        """
        campaign = self._campaign
        if (fight := campaign.fight(scene.id)) is None:
            return None, None
        order = fight.turns
        known = {
            member: self._apparent(member)
            for member in order.members
            if is_known(campaign, scene.id, member)
        }
        slots = [slot for slot in order.slots if known.keys() & slot.members]
        if not slots:
            return None, None
        kind = order_kind(campaign.game.system.turns)

        def could_act(slot: Slot) -> bool:
            sheets = (known[member] for member in slot.members if member in known)
            return any(map(kind.takes_turns, sheets))

        def could_be_next(slot: Slot) -> bool:
            sheets = (known[member] for member in slot.members if member in known)
            return could_act(slot) and any(not each.taking_turns for each in sheets)

        shown = order if order.current in slots else order.stepped(-1, could_act)
        if shown is None or (kind.is_set_each_round and shown.round != order.round):
            shown = order.stepped(1, could_act) or order
        now = shown.current
        phase = kind.phase_of(now) if now else None
        then = shown.stepped(1, could_be_next)
        if then and kind.is_set_each_round and then.round != shown.round:
            then = None
        acting = now.members if now else ()
        coming = then.current.members if then and then.current else ()

        def phases_of(member: int) -> tuple[int, ...]:
            """Return a hero's phases, or an enemy's next: all would give its speed away."""
            own = tuple(int(slot.number) for slot in slots if member in slot.members)
            to_come = tuple(each for each in own if now and each <= now.number)
            return own if campaign.get(Character, member).side == "party" else to_come[:1]

        groups = {tuple(each for each in slot.members if each in known): slot for slot in slots}
        rows = tuple(
            TurnRow(
                look=self._group_look(members, kind.is_by_sides),
                acting=members[0] in acting,
                next=members[0] in coming and members[0] not in acting,
                phases=phases_of(members[0]) if phase is not None else (),
                card=kind.show_score(campaign.game.system, slot.number) if kind.is_dealt else "",
            )
            for members, slot in groups.items()
        )
        turn = fight.id, shown.round, shown.acting
        picked = [self._picked[1]] if self._picked and self._picked[0] == turn else []
        one = acting_member([each for each in acting if each in known], known.__getitem__, picked)
        return TurnOrderView(shown.round, phase or 0, rows), one

    def _group_look(self, members: tuple[int, ...], is_side: bool) -> CharacterView:
        """Return one appearance for those who share a turn, counting only those given."""
        looks = [self.look(member) for member in members]
        first = looks[0]
        if len(looks) == 1:
            return first
        standing = sum(not each.out for each in looks)
        name = SIDE_NAMES[first.side] if is_side else group_name(each.name for each in looks)
        return CharacterView(
            name, first.side, first.portrait, out=not standing, note=f"{standing} of {len(looks)}"
        )


def _hit_points(sheet: Sheet) -> str:
    if not sheet.game.system.has_hit_points:
        return ""
    numbers = (max(0, as_number(sheet.value(member) or 0)) for member in ("hp", "max_hp"))
    return "/".join(map(show_value, numbers))


def _resources(sheet: Sheet) -> tuple[str, ...]:
    try:
        shown = (each for each in sheet.game.system.resources if applies(each.when, sheet))
        return tuple(each.text.fill(sheet) for each in shown)
    except Refusal:
        return ()
