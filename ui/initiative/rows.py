"""The rows of a fight: one for each turn or, with phases, one for each combatant."""

from dataclasses import dataclass

from rules.numbers import show_number
from rules.phases import marks_of
from ui.initiative.phase_chart import Count, Track
from ui.table import Table
from vtt.records import Fight
from vtt.view import Look


@dataclass(frozen=True)
class Row:
    slot_id: int
    character_id: int
    score: str
    look: Look
    acting: bool
    hidden: bool
    track: Track | None = None

    @property
    def status(self) -> str:
        words = [b.label.lower() + (f" {b.rounds}" if b.rounds else "") for b in self.look.badges]
        return ", ".join(["acting"] * self.acting + words + ["hidden"] * self.hidden)


def count_of(table: Table, fight: Fight | None) -> Count | None:
    if fight is None or table.campaign.game.system.turns.phases is None:
        return None
    top, current = max(slot.number for slot in fight.turns.slots), fight.turns.current
    return Count(int(top), int(current.number if current else top))


def rows_of(table: Table, fight: Fight) -> list[Row]:
    campaign, order, count = table.campaign, fight.turns, count_of(table, fight)
    system = campaign.game.system
    hidden = {token.character_id for token in campaign.tokens(fight.scene_id) if token.hidden}
    building = frozenset(key for key, each in system.conditions.items() if each.then)
    rows: dict[int, Row] = {}
    for slot in order.slots:
        if (who := int(slot.members[0])) in rows:
            continue
        track = None
        if count:
            sheet = campaign.sheet(who)
            marks, owed = ([], []) if sheet.stopped_by else marks_of(order, sheet)
            track = Track(count, marks, building, bool(building & set(owed)))
        score = show_number(slot.number) if system.turns.numbered else ""
        look, acting = table.viewer.look(who), order.acts(str(who))
        rows[who] = Row(slot.id, who, score, look, acting, who in hidden, track)
    return list(rows.values())
