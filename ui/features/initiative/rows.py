"""The rows of a fight: one for each turn or, with phases, one for each combatant."""

from collections.abc import Set
from dataclasses import dataclass, replace

from rules.combat.order import Order
from rules.combat.order_kinds import order_kind
from rules.combat.phases import chart_actions
from rules.numbers import show_number
from rules.sheets.sheet import Sheet
from ui.features.initiative.phase_chart import PhaseCount, Track
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import CharacterView
from vtt.records import Fight
from vtt.text.names import group_name


@dataclass(frozen=True)
class OrderRow:
    """One row of the turn order: a combatant, a group, or a member of an unfolded group."""

    slot_id: int
    character_id: int
    score: str
    look: CharacterView
    acting: bool
    hidden: bool
    track: Track | None = None
    members: tuple[int, ...] = ()  # of a group
    unfolded: bool = False
    inner: bool = False  # one of the group above it

    @property
    def status(self) -> str:
        """The words beside its name, such as "acting, on fire 2"."""
        words = ["acting"] if self.acting else []
        for badge in self.look.badges:
            label = badge.label.lower()
            words.append(f"{label} {badge.rounds}" if badge.rounds else label)
        if self.hidden:
            words.append("hidden")
        return ", ".join(words)


def count_of(live: LiveCampaign, fight: Fight | None) -> PhaseCount | None:
    """Return the count of a fight's round, or None if its order has none."""
    if fight is None:
        return None
    kind = order_kind(live.campaign.game.system.turns)
    order = fight.turns
    top = kind.phase_of(max(order.slots, key=lambda slot: slot.number))
    if top is None:
        return None
    now = kind.phase_of(order.current) if order.current else None
    return PhaseCount(top, now=top if now is None else now)


def rows_of(live: LiveCampaign, fight: Fight, unfolded: Set[int]) -> list[OrderRow]:
    """Return a fight's rows. A group with a member in `unfolded` is followed by its members."""
    campaign = live.campaign
    order = fight.turns
    count = count_of(live, fight)
    numbered = campaign.game.system.turns.numbered
    hidden = {token.character_id for token in campaign.tokens(fight.scene_id) if token.hidden}
    rows: dict[int, list[OrderRow]] = {}
    for slot in order.slots:
        members = slot.members
        standing = [each for each in members if not campaign.sheet(each).out]
        able = [each for each in standing if not campaign.sheet(each).stopped_by]
        leader = (able or standing or members)[0]
        if leader in rows:
            continue
        row = OrderRow(
            slot.id,
            leader,
            score=show_number(slot.number) if numbered else "",
            look=live.gm_views.look(leader),
            acting=order.acts(leader),
            hidden=hidden.issuperset(members),
            track=_track(order, campaign.sheet(leader), count) if count else None,
        )
        if len(members) == 1:
            rows[leader] = [row]
            continue
        name = group_name(campaign.sheet(each).name for each in members)
        look = CharacterView(
            f"{name} {len(standing)}/{len(members)}",
            row.look.side,
            health=len(standing) / len(members),
            out=not standing,
        )
        opened = not unfolded.isdisjoint(members)
        rows[leader] = [replace(row, look=look, members=members, unfolded=opened)]
        if opened:
            rows[leader] += [_member_row(live, slot.id, each, each in hidden) for each in members]
    return [row for group in rows.values() for row in group]


def _member_row(live: LiveCampaign, slot_id: int, character_id: int, hidden: bool) -> OrderRow:
    look = live.gm_views.look(character_id)
    return OrderRow(
        slot_id, character_id, score="", look=look, acting=False, hidden=hidden, inner=True
    )


def _track(order: Order, sheet: Sheet, count: PhaseCount) -> Track:
    conditions = sheet.game.system.conditions
    long_actions = frozenset(name for name, condition in conditions.items() if condition.then)
    if sheet.stopped_by:
        return Track(count, actions=(), long_actions=long_actions, runs_on=False)
    actions, owed = chart_actions(order, sheet)
    return Track(count, actions, long_actions, runs_on=not long_actions.isdisjoint(owed))
