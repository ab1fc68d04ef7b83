"""The rows of a fight: one for each turn or, with phases, one for each combatant."""

from collections.abc import Set
from dataclasses import dataclass, replace

from rules.combat.phases import chart_actions
from rules.numbers import show_number
from ui.features.initiative.phase_chart import PhaseCount, Track
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import CharacterView
from vtt.records import Fight
from vtt.text.names import group_name


@dataclass(frozen=True)
class OrderRow:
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
        words = [b.label.lower() + (f" {b.rounds}" if b.rounds else "") for b in self.look.badges]
        return ", ".join(["acting"] * self.acting + words + ["hidden"] * self.hidden)


def count_of(table: LiveCampaign, fight: Fight | None) -> PhaseCount | None:
    if fight is None or table.campaign.game.system.turns.phases is None:
        return None
    top = max(slot.number for slot in fight.turns.slots)
    current = fight.turns.current
    return PhaseCount(int(top), int(current.number if current else top))


def rows_of(table: LiveCampaign, fight: Fight, unfolded: Set[int]) -> list[OrderRow]:
    campaign = table.campaign
    order = fight.turns
    count = count_of(table, fight)
    system = campaign.game.system
    hidden = {token.character_id for token in campaign.tokens(fight.scene_id) if token.hidden}
    building = frozenset(key for key, each in system.conditions.items() if each.then)
    rows: dict[int, list[OrderRow]] = {}
    for slot in order.slots:
        members = tuple(map(int, slot.members))
        standing = [each for each in members if not campaign.sheet(each).out]
        if (who := (standing or members)[0]) in rows:
            continue
        track = None
        if count:
            sheet = campaign.sheet(who)
            marks, owed = ([], []) if sheet.stopped_by else chart_actions(order, sheet)
            track = Track(count, marks, building, bool(building & set(owed)))
        score = show_number(slot.number) if system.turns.numbered else ""
        look = table.viewer.look(who)
        acting = order.acts(str(who))
        rows[who] = [row := OrderRow(slot.id, who, score, look, acting, who in hidden, track)]
        if len(members) > 1:
            name = group_name(campaign.sheet(each).name for each in members)
            name += f" {len(standing)}/{len(members)}"
            whole = CharacterView(
                name, look.side, health=len(standing) / len(members), out=not standing
            )
            opened = not unfolded.isdisjoint(members)
            rows[who] = [
                replace(
                    row, look=whole, hidden=hidden >= set(members), members=members, unfolded=opened
                )
            ]
            rows[who] += [
                OrderRow(
                    slot.id, each, "", table.viewer.look(each), False, each in hidden, inner=True
                )
                for each in members
                if opened
            ]
    return [row for group in rows.values() for row in group]
