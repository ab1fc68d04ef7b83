"""The rows of a fight: one for each turn or, with phases, one for each combatant."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from rules.combat.allowance import left_to
from rules.combat.order import Order
from rules.combat.order_kinds import order_kind
from rules.combat.phases import chart_actions
from rules.combat.sides import SIDE_NAMES
from rules.dice.values import as_number
from rules.numbers import plural, show_number
from rules.sheets.sheet import Sheet
from rules.sheets.vitals import show_defences, show_hit_points
from ui.features.initiative.phase_chart import PhaseCount, Track
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import CharacterView
from vtt.queries.floors import floor_name
from vtt.records.characters import Fight
from vtt.records.scenes import Scene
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
    is_card: bool = False  # its score is a card's name
    spent: str = ""  # what it has left for others' turns, once it has spent any of that
    hit_points: str = ""
    defences: str = ""
    floor: str = ""  # where it is, or some of it, if that is not the scene in view

    @property
    def status(self) -> str:
        """The words beside its name, such as "acting, on fire 2"."""
        return ", ".join(filter(None, ("acting" if self.acting else "", self.states)))

    @property
    def states(self) -> str:
        """Its status, but for whether it is acting."""
        words = []
        for badge in self.look.badges:
            label = badge.label.lower()
            words.append(f"{label} {badge.rounds}" if badge.rounds else label)
        if self.spent:
            words.append(self.spent)
        if self.hidden:
            words.append("hidden")
        if self.floor:
            words.append(self.floor)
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


def rows_of(
    live: LiveCampaign, fight: Fight, toggled: Set[int], scene_id: int | None
) -> list[OrderRow]:
    """Return a fight's rows. An unfolded group is followed by its members.

    The party starts unfolded, and other groups folded. `toggled` has the members of those that the
    GM has set the other way.
    """
    campaign = live.campaign
    order = fight.turns
    count = count_of(live, fight)
    system = campaign.game.system
    kind = order_kind(system.turns)
    tokens = [token for each in fight.scene_ids for token in campaign.tokens(each)]
    hidden = {token.character_id for token in tokens if token.hidden}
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
            score=kind.show_score(system, slot.number),
            look=live.gm_views.look(leader),
            acting=order.acts(leader),
            hidden=hidden.issuperset(members),
            track=_track(order, campaign.sheet(leader), count) if count else None,
            is_card=kind.is_dealt,
            spent=_left_of_any_time(order, campaign.sheet(leader)),
            hit_points=show_hit_points(campaign.sheet(leader)),
            defences=show_defences(campaign.sheet(leader)),
        )
        if len(members) == 1:
            rows[leader] = [row]
            continue
        name = group_name(campaign.sheet(each).name for each in members)
        if kind.is_by_sides:
            name = SIDE_NAMES[row.look.side]
        look = CharacterView(
            f"{name} {len(standing)}/{len(members)}",
            row.look.side,
            health=len(standing) / len(members),
            out=not standing,
            emblem=row.look.emblem,
        )
        opened = toggled.isdisjoint(members) == (kind.is_by_sides and look.side == "party")
        sheets = [campaign.sheet(each) for each in standing]
        rows[leader] = [
            replace(
                row,
                look=look,
                members=members,
                unfolded=opened,
                spent="",
                hit_points=_range_of_hit_points(sheets),
                defences=_common_defences(sheets),
            )
        ]
        if opened:
            rows[leader] += [
                _member_row(live, order, slot.id, each, each in hidden) for each in members
            ]
    floors = {token.character_id: token.scene_id for token in tokens}
    return [_placed(live, row, floors, scene_id) for group in rows.values() for row in group]


def _placed(
    live: LiveCampaign, row: OrderRow, floors: Mapping[int, int], scene_id: int | None
) -> OrderRow:
    """Return a row that names its floor if it is elsewhere, or says how many of it are."""
    its_floors = [floors[each] for each in row.members or (row.character_id,) if each in floors]
    others = Counter(each for each in its_floors if each != scene_id)
    words = []
    for floor, count in others.items():
        where = f"on {floor_name(live.campaign.get(Scene, floor))}"
        words.append(where if count == len(its_floors) else f"{count} {where}")
    return replace(row, floor=", ".join(words))


def _member_row(
    live: LiveCampaign, order: Order, slot_id: int, character_id: int, hidden: bool
) -> OrderRow:
    look = live.gm_views.look(character_id)
    return OrderRow(
        slot_id,
        character_id,
        score="",
        look=look,
        acting=False,
        hidden=hidden,
        inner=True,
        spent=_left_of_any_time(order, live.campaign.sheet(character_id)),
        hit_points=show_hit_points(live.campaign.sheet(character_id)),
        defences=show_defences(live.campaign.sheet(character_id)),
    )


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


def _left_of_any_time(order: Order, sheet: Sheet) -> str:
    """Return words such as "no reaction" for each part of `any_time` that has been drawn on."""
    spent = order.spent_any_time.get(sheet.who.id)
    if not spent or sheet.out:
        return ""
    left = left_to(order, sheet).items()
    return ", ".join(
        f"{show_part(part, count)} left" if count else f"no {part}"
        for part, count in left
        if part in spent
    )


def show_part(part: str, count: int) -> str:
    """Return so many of a part of a turn. A part such as "bonus" or "legendary" has no plural."""
    word = part.replace("_", " ")
    return plural(count, word, word if word.endswith(("s", "y")) else "")


def _track(order: Order, sheet: Sheet, count: PhaseCount) -> Track:
    conditions = sheet.game.system.conditions
    long_actions = frozenset(name for name, condition in conditions.items() if condition.then)
    if sheet.stopped_by:
        return Track(count, actions=(), long_actions=long_actions, runs_on=False)
    actions, owed = chart_actions(order, sheet)
    return Track(count, actions, long_actions, runs_on=not long_actions.isdisjoint(owed))
