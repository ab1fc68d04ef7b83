"""Builds what the players are told, from an allow-list."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from functools import partial
from itertools import compress, pairwise

import numpy as np

from rules.actions.cup import OUTCOMES
from rules.combat.order import Slot
from rules.dice.evaluate import show_value
from rules.errors import Refusal
from rules.schema.formulas import holds
from rules.sheets.sheet import Applied, Sheet
from rules.sheets.values import applies
from vtt.drawables.values import (
    Badge,
    CharacterView,
    FogMask,
    Glide,
    Hero,
    Lines,
    PlayersView,
    PublicRoll,
    TokenView,
    TurnOrderView,
    TurnRow,
)
from vtt.geometry.grid import Point
from vtt.records import Character, LogEntry, Scene, Token
from vtt.secrecy.log import players_entries
from vtt.secrecy.numbering import dealt_numbers
from vtt.secrecy.public_names import players_wording, public_name
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import (
    in_view,
    is_known,
    seen_tokens,
    tokens_in_view,
    tokens_seen_by,
    watchers,
)
from vtt.sight.vision import Vision
from vtt.store.history import Change
from vtt.text.names import group_name
from vtt.text.note_markup import without_secrets
from vtt.views.gm import GmViewBuilder
from vtt.views.walls import lines_without_secrets, players_lines

_WORDS = ((1.0, "unhurt"), (0.5, "hurt"), (0.25, "bloodied"), (0.0, "failing"))
_MOST_GLIDES = 40


class PlayersViewBuilder:
    def __init__(self, viewer: GmViewBuilder) -> None:
        self._viewer = viewer
        self._campaign = viewer.campaign
        # Copies in the latest view whose numbers the campaign has yet to settle, as they will be.
        self._dealt: dict[int, Character] = {}
        self._sheets: dict[int, tuple[Sheet, Sheet]] = {}
        self._worded: tuple[object, Callable[[str], str]] = None, str

    def view(self, scene_id: int | None) -> PlayersView:
        campaign = self._campaign
        if (scene := campaign.maybe(Scene, scene_id)) is None:
            return PlayersView(roll=self._last_roll(None))
        seen = seen_tokens(campaign, scene.id)
        self._dealt = dealt_numbers(campaign, scene.id, seen)
        turns, acting = self._turns(scene)
        pieces = tuple(self._piece(token, str(token.character_id) in acting) for token in seen)
        cover = self._viewer.cover(scene)
        lines = players_lines(campaign, scene.id, cover, partial(in_view, campaign, scene.id))
        lines = self._reworded(lines)
        roll = self._last_roll(scene.id)
        party = self._party(scene)
        return PlayersView(self._viewer.ground(scene), cover, pieces, lines, turns, party, roll)

    def bare(self, scene: Scene) -> PlayersView:
        """All of the map with nobody on it, to print for figures."""
        lines = lines_without_secrets(self._campaign, scene.id)
        return PlayersView(self._viewer.ground(scene), lines=self._reworded(lines))

    def line_of_sight(self, scene: Scene, origin: Point) -> PlayersView:
        """All that is in line with a point, whatever the fog and light."""
        scene_sight = self._campaign.sight(scene.id)
        vision = Vision("day", (scene_sight.eye(origin, None),))
        tokens = [token for token in self._campaign.tokens(scene.id) if not token.hidden]
        seen = tokens_seen_by(self._campaign, tokens, vision.sees)
        self._dealt = dealt_numbers(self._campaign, scene.id, seen)
        cover = FogMask(scene_sight.in_sight(vision), scene.fog_step)
        lines = self._reworded(players_lines(self._campaign, scene.id, cover, vision.sees))
        return PlayersView(self._viewer.ground(scene), cover, tuple(map(self._piece, seen)), lines)

    def glides(self, scene_id: int, changes: Iterable[Change], were_seen: Set[int]) -> list[Glide]:
        """The visible stretch of each move by one who was seen before it, or is after it."""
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
            points = [p for a, b in pairwise(way) for p in scene.grid.between(a, b, 4)]
            if points and now.id not in looking:
                points = list(compress(points, in_view(campaign, scene_id, np.array(points))))
            if len(points) > 1:
                # It is placed where it is last seen: its real place may be a secret.
                glides.append(Glide(replace(self._piece(now), at=points[-1]), tuple(points)))
        return glides

    def look(self, character_id: int) -> CharacterView:
        """No secret conditions and, beyond the party, only what the GM and the rules allow."""
        campaign = self._campaign
        character = campaign.get(Character, character_id)
        name = public_name(character if character.met else self._dealt.get(character_id, character))
        portrait = self._viewer.portrait(character.picture)
        sheet = self._apparent(character_id)
        if sheet.prop:
            return CharacterView(name, character.side, portrait, out=True, icon=sheet.prop.icon)
        party = character.side == "party"
        badges = tuple(self._badge(sheet, held, party) for held in sheet.conditions)
        told = "bar" if party else campaign.settings.enemy_health
        health = sheet.health if told in ("bar", "numbers") else None
        note = ""
        if not (party or sheet.out):
            word = next(word for least, word in _WORDS if sheet.health >= least)
            note = {"numbers": _hit_points(sheet), "word": self._sensed(sheet) or word}.get(
                told
            ) or self._sensed(sheet)
        return CharacterView(name, character.side, portrait, health, badges, sheet.out, note=note)

    def _badge(self, sheet: Sheet, held: Applied, with_rounds: bool) -> Badge:
        condition = sheet.game.system.condition(held.name)
        label = self._wording()(condition.label)
        return Badge(label, condition.icon, held.rounds if with_rounds else None)

    def _piece(self, token: Token, acting: bool = False) -> TokenView:
        hero = self._campaign.sheet(token.character_id).who.open
        look = self.look(token.character_id)
        trim = self._viewer.trim(token)
        if trim.locked or (token.aura and token.aura.secret):
            trim = replace(
                trim, locked=False, aura=None if token.aura and token.aura.secret else trim.aura
            )
        return TokenView(
            token.id, token.at, token.size, look, acting and not look.out, hero=hero, trim=trim
        )

    def _apparent(self, character_id: int) -> Sheet:
        sheet = self._campaign.sheet(character_id)
        if character_id not in self._sheets or self._sheets[character_id][0] is not sheet:
            self._sheets[character_id] = sheet, apparent_sheet(sheet)
        return self._sheets[character_id][1]

    def _reworded(self, lines: Lines) -> Lines:
        """Return the lines without any secret that is marked in the writing on the map."""
        sketches = (
            replace(s, text=without_secrets(s.text)) if s.text else s for s in lines.sketches
        )
        return Lines(lines.rows, tuple(sketches))

    def _wording(self) -> Callable[[str], str]:
        """Return `players_wording`, made again only when a character has changed."""
        everyone = self._campaign.find(Character)
        if self._worded[0] is not everyone:
            self._worded = everyone, players_wording(self._campaign)
        return self._worded[1]

    def _heroes(self) -> tuple[Character, ...]:
        return self._campaign.find(Character, role="hero", side="party")

    def _sensed(self, sheet: Sheet) -> str:
        """The first thing that any hero's senses tell of them."""
        for sense in sheet.game.system.senses:
            party = (self._apparent(hero.id) for hero in self._heroes())
            if holds(sense.of, sheet) and any(not h.out and holds(sense.viewer, h) for h in party):
                return self._wording()(sense.text.fill(sheet))
        return ""

    def _party(self, scene: Scene) -> tuple[Hero, ...]:
        found = []
        for hero in self._heroes():
            if (token := self._campaign.token_of(hero.id, scene.id)) and not token.hidden:
                sheet = self._apparent(hero.id)
                resources = tuple(map(self._wording(), _resources(sheet)))
                found.append(Hero(self.look(hero.id), _hit_points(sheet), resources))
        return tuple(found)

    def _turns(self, scene: Scene) -> tuple[TurnOrderView | None, tuple[str, ...]]:
        """And who is acting. While an unseen creature does, the order stays on the turn before."""
        campaign = self._campaign
        if (fight := campaign.fight(scene.id)) is None:
            return None, ()
        order = fight.turns
        known = {
            k: self._apparent(int(k)) for k in order.members if is_known(campaign, scene.id, int(k))
        }
        slots = [slot for slot in order.slots if known.keys() & slot.members]
        if not slots:
            return None, ()
        phased = campaign.game.system.turns.phases is not None

        def could_act(slot: Slot) -> bool:
            sheets = (known[key] for key in slot.members if key in known)
            return any(not (each.stopped_by if phased else each.out) for each in sheets)

        shown = order if order.current in slots else order.stepped(-1, could_act)
        shown = shown or order.stepped(1, could_act) or order
        now = shown.current
        then = shown.stepped(
            1,
            lambda s: (
                could_act(s) and any(not known[k].taking_turns for k in s.members if k in known)
            ),
        )
        acting = now.members if now else ()
        coming = then.current.members if then and then.current else ()

        def phases_of(key: str) -> tuple[int, ...]:
            """Of an enemy only the next: all of them would give its speed away."""
            own = tuple(int(slot.number) for slot in slots if key in slot.members)
            to_come = tuple(each for each in own if now and each <= now.number)
            return own if campaign.get(Character, int(key)).side == "party" else to_come[:1]

        groups = dict.fromkeys(tuple(key for key in slot.members if key in known) for slot in slots)
        rows = tuple(
            TurnRow(
                self._group_look(keys),
                keys[0] in acting,
                keys[0] in coming and keys[0] not in acting,
                phases_of(keys[0]) if phased and now else (),
            )
            for keys in groups
        )
        return TurnOrderView(shown.round, int(now.number) if now and phased else 0, rows), acting

    def _group_look(self, keys: tuple[str, ...]) -> CharacterView:
        """Only those who are seen are counted."""
        first, *others = looks = [self.look(int(key)) for key in keys]
        if not others:
            return first
        standing = sum(not each.out for each in looks)
        name = group_name(each.name for each in looks)
        return CharacterView(
            name, first.side, first.portrait, out=not standing, note=f"{standing} of {len(looks)}"
        )

    def _last_roll(self, scene_id: int | None) -> PublicRoll | None:
        entries = self._campaign.newest(LogEntry, 20, public=True, undone=False, corrected=False)
        rolls = (each for each in entries if each.scene_id in (None, scene_id) and each.replay)
        for entry in players_entries(self._campaign, rolls):
            said = tuple(line.text for line in entry.lines)
            outcomes = frozenset(at for at, line in enumerate(entry.lines) if line.kind in OUTCOMES)
            return PublicRoll(entry.time, entry.title, said, outcomes)
        return None


def _hit_points(sheet: Sheet) -> str:
    return "/".join(show_value(sheet.value(key) or 0) for key in ("hp", "max_hp"))


def _resources(sheet: Sheet) -> tuple[str, ...]:
    try:
        shown = (each for each in sheet.game.system.resources if applies(each.when, sheet))
        return tuple(each.text.fill(sheet) for each in shown)
    except Refusal:
        return ()
