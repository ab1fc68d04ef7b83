"""Makes the rows of a fight, and makes again only those that a change has altered."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from rules.combat.allowance import left_to
from rules.combat.order import Order
from rules.combat.order_kinds import order_kind
from rules.combat.phases import Turn, chart_actions, turns_by_member
from rules.combat.sides import SIDE_NAMES
from rules.dice.values import as_number
from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.sheets.vitals import show_defences, show_hit_points
from ui.features.initiative.phase_chart import PhaseCount, Track
from ui.features.initiative.rows import OrderRow, count_of, show_part
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import CharacterView
from vtt.queries.colors import hero_colors
from vtt.queries.floors import floor_name
from vtt.records.characters import Character, Fight
from vtt.records.scenes import Scene
from vtt.text.names import group_name


class _Member(NamedTuple):
    """What the rows tell of one combatant."""

    character: Character
    floor: int | None  # the scene of its token
    hidden: bool
    acting: bool
    spent: str


class _Made(NamedTuple):
    """A slot's rows, with all that they were made from."""

    made_from: object
    rows: list[OrderRow]
    charted_from: object = None


class TurnRows:
    """A fight's rows. One that has not changed is the same object as it was the last time.

    It keeps only the rows that it gave last, by their slots' members.
    """

    def __init__(self, live: LiveCampaign) -> None:
        self._live = live
        self._campaign = live.campaign
        self._scene_id: int | None = None
        self._all_made_from: object = None
        self._made: dict[tuple[int, ...], _Made] = {}

    def of(self, fight: Fight, toggled: Set[int], scene_id: int | None) -> list[OrderRow]:
        """Return a fight's rows. An unfolded group is followed by its members.

        The party starts unfolded, and other groups folded. `toggled` has the members of those that
        the GM has set the other way.
        """
        self._follow_table(fight, scene_id)
        order = fight.turns
        count = count_of(self._live, fight)
        turns = turns_by_member(order) if count else {}
        everyone = self._members(fight)
        earlier = self._made
        self._made = {}
        by_leader: dict[int, list[OrderRow]] = {}
        for slot in order.slots:
            if slot.members in self._made:
                continue
            members = [everyone[each] for each in slot.members]
            is_toggled = not toggled.isdisjoint(slot.members)
            made_from = slot.id, slot.score, members, is_toggled
            made = earlier.get(slot.members)
            if made is None or made.made_from != made_from:
                score = self._show_score(slot.number)
                made = _Made(made_from, self._rows(slot.id, score, members, is_toggled))
            leader = made.rows[0].character_id
            if count:
                made = self._charted(made, count, order.round, turns[leader])
            self._made[slot.members] = made
            by_leader.setdefault(leader, made.rows)
        return [row for rows in by_leader.values() for row in rows]

    def _follow_table(self, fight: Fight, scene_id: int | None) -> None:
        """Forget every row if something has changed that any of them may tell of."""
        campaign = self._campaign
        game = campaign.game
        made_from = (
            (game, dict(game.character_names), campaign.settings.own_conditions),
            (hero_colors(campaign), scene_id),
            [campaign.get(Scene, each) for each in fight.scene_ids],
        )
        if made_from != self._all_made_from:
            self._all_made_from = made_from
            self._scene_id = scene_id
            self._made = {}

    def _members(self, fight: Fight) -> dict[int, _Member]:
        campaign = self._campaign
        order = fight.turns
        tokens = [token for each in fight.scene_ids for token in campaign.tokens(each)]
        hidden = {token.character_id for token in tokens if token.hidden}
        floors = {token.character_id: token.scene_id for token in tokens}
        acting = set(order.current.members if order.current else ())
        return {
            each: _Member(
                campaign.get(Character, each),
                floors.get(each),
                each in hidden,
                each in acting,
                self._left_of_any_time(order, each) if each in order.spent_any_time else "",
            )
            for each in order.members
        }

    def _left_of_any_time(self, order: Order, character_id: int) -> str:
        """Return words such as "no reaction" for each part of `any_time` that has been drawn on."""
        sheet = self._campaign.sheet(character_id)
        if sheet.out:
            return ""
        return ", ".join(
            f"{show_part(part, count)} left" if count else f"no {part}"
            for part, count in left_to(order, sheet).items()
            if part in order.spent_any_time[character_id]
        )

    def _show_score(self, score: Number) -> str:
        system = self._campaign.game.system
        return order_kind(system.turns).show_score(system, score)

    def _rows(
        self, slot_id: int, score: str, members: Sequence[_Member], is_toggled: bool
    ) -> list[OrderRow]:
        """Return a slot's own row, and then those of its members if it is an unfolded group."""
        kind = order_kind(self._campaign.game.system.turns)
        sheets = [self._campaign.sheet(each.character.id) for each in members]
        living = [each for each in sheets if not each.out]
        standing = [each for each in living if not each.has_fallen]
        able = [each for each in standing if not each.stopped_by]
        leader = members[sheets.index((able or living or sheets)[0])]
        row = replace(
            self._member_row(slot_id, leader),
            score=score,
            acting=leader.acting,
            inner=False,
            is_card=kind.is_dealt,
        )
        if len(members) == 1:
            return [row]
        side = row.look.side
        name = SIDE_NAMES[side] if kind.is_by_sides else group_name(each.name for each in sheets)
        look = CharacterView(
            f"{name} {len(standing)}/{len(members)}",
            side,
            health=len(standing) / len(members),
            out=not living,
            emblem=row.look.emblem,
        )
        group = replace(
            row,
            look=look,
            hidden=all(each.hidden for each in members),
            members=tuple(each.character.id for each in members),
            unfolded=is_toggled != (kind.is_by_sides and side == "party"),
            spent="",
            hit_points=_range_of_hit_points(standing or living),
            defences=_common_defences(standing or living),
            floor=self._whereabouts(members),
        )
        return [group, *(self._member_row(slot_id, each) for each in members if group.unfolded)]

    def _member_row(self, slot_id: int, member: _Member) -> OrderRow:
        character_id = member.character.id
        sheet = self._campaign.sheet(character_id)
        return OrderRow(
            slot_id,
            character_id,
            score="",
            look=self._live.gm_views.look(character_id),
            acting=False,
            hidden=member.hidden,
            inner=True,
            spent=member.spent,
            hit_points=show_hit_points(sheet),
            defences=show_defences(sheet),
            floor=self._whereabouts([member]),
        )

    def _whereabouts(self, members: Sequence[_Member]) -> str:
        """Return the floor of those who are elsewhere, and how many they are unless it is all."""
        floors = [each.floor for each in members if each.floor is not None]
        others = Counter(each for each in floors if each != self._scene_id)
        words = []
        for floor, count in others.items():
            where = f"on {floor_name(self._campaign.get(Scene, floor))}"
            words.append(where if count == len(floors) else f"{count} {where}")
        return ", ".join(words)

    def _charted(self, made: _Made, count: PhaseCount, round: int, turns: list[Turn]) -> _Made:
        """Return a slot's rows with the first one's track up to date."""
        charted_from = count, round, turns
        if made.charted_from == charted_from:
            return made
        first, *others = made.rows
        track = _track(self._campaign.sheet(first.character_id), count, round, turns)
        return _Made(made.made_from, [replace(first, track=track), *others], charted_from)


def _range_of_hit_points(sheets: Sequence[Sheet]) -> str:
    """Return what the members of a group have left, such as "7 each" or "2 to 7"."""
    if not sheets or not sheets[0].game.system.has_hit_points:
        return ""
    left = [as_number(each.value("hp") or 0) for each in sheets]
    least, most = show_number(min(left)), show_number(max(left))
    return f"{least} each" if least == most else f"{least} to {most}"


def _common_defences(sheets: Sequence[Sheet]) -> str:
    """Return the defences of a group's members, if they all have the same."""
    found = set(map(show_defences, sheets))
    return found.pop() if len(found) == 1 else ""


def _track(sheet: Sheet, count: PhaseCount, round: int, turns: Sequence[Turn]) -> Track:
    conditions = sheet.game.system.conditions
    long_actions = frozenset(name for name, condition in conditions.items() if condition.then)
    if sheet.stopped_by:
        return Track(count, actions=(), long_actions=long_actions, runs_on=False)
    actions, owed = chart_actions(sheet, round, turns)
    return Track(count, tuple(actions), long_actions, runs_on=not long_actions.isdisjoint(owed))
