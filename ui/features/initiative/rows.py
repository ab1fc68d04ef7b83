"""The rows of a fight: one for each turn or, with phases, one for each combatant."""

from dataclasses import dataclass

from rules.combat.order_kinds import order_kind
from rules.numbers import plural
from ui.features.initiative.phase_chart import PhaseCount, Track
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import CharacterView
from vtt.records.characters import Fight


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
    if kind.phase_of(order.slots[0]) is None:
        return None
    one_of_each_score = {slot.score: slot for slot in order.slots}.values()
    top = max(kind.phase_of(slot) or 0 for slot in one_of_each_score)
    now = kind.phase_of(order.current) if order.current else None
    return PhaseCount(top, now=top if now is None else now)


def show_part(part: str, count: int) -> str:
    """Return so many of a part of a turn. A part such as "bonus" or "legendary" has no plural."""
    word = part.replace("_", " ")
    return plural(count, word, word if word.endswith(("s", "y")) else "")
