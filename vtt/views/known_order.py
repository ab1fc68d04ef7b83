"""The turn order as the players know it."""

from __future__ import annotations

from collections.abc import Iterable

from rules.combat.order import Order, Slot
from rules.combat.order_kinds import order_kind
from rules.combat.sides import SIDE_NAMES
from vtt.campaign.campaign import Campaign
from vtt.drawables.players import TurnOrderView, TurnRow
from vtt.drawables.values import (
    CharacterView,
)
from vtt.queries.acting import acting_member
from vtt.records.characters import Character
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import is_known, tokens_in_view
from vtt.text.names import group_name
from vtt.views.looks import Looks

Turn = tuple[int, int, int | None]  # the ids of a fight, its round and the id of a slot


class KnownOrder:
    """Builds the turn order among those whom the players know of."""

    def __init__(self, campaign: Campaign, looks: Looks) -> None:
        self._campaign = campaign
        self._looks = looks
        self._picked: tuple[Turn, int] | None = None  # of a horde, the one that the GM is playing
        self.acting = frozenset[int]()  # in the latest view, the known whose turn it is
        self.shown: Order | None = None  # the true order, at the turn that the latest view shows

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

    def view(self, scene: Scene) -> tuple[TurnOrderView | None, int | None]:
        """Return the turn order among those who are known, and the one who is acting.

        While an unseen creature acts, the order stays on the turn before.
        """
        campaign = self._campaign
        self.acting = frozenset()
        self.shown = None
        if (fight := campaign.fight(scene.id)) is None:
            return None, None
        order = fight.turns
        unseen = _unseen_strangers(campaign, scene.id)
        known = {
            member: self._looks.apparent(member)
            for member in order.members
            if member not in unseen and is_known(campaign, scene.id, member)
        }
        slots = [slot for slot in order.slots if not known.keys().isdisjoint(slot.members)]
        if not slots:
            return None, None
        kind = order_kind(campaign.game.system.turns)

        def could_act(slot: Slot) -> bool:
            sheets = (known[member] for member in slot.members if member in known)
            return any(map(kind.takes_turns, sheets))

        def could_be_next(slot: Slot) -> bool:
            sheets = (known[member] for member in slot.members if member in known)
            return could_act(slot) and any(
                not (each.taking_turns or each.is_helpless) for each in sheets
            )

        shown = order if order.current in slots else order.stepped(-1, could_act)
        if shown is None or (kind.is_set_each_round and shown.round != order.round):
            shown = order.stepped(1, could_act) or order
        self.shown = shown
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
                heroes=tuple(
                    each for each in members if known[each].who.open and not known[each].out
                ),
            )
            for members, slot in groups.items()
        )
        self.acting = frozenset(known.keys() & acting)
        turn = fight.id, shown.round, shown.acting
        picked = [self._picked[1]] if self._picked and self._picked[0] == turn else []
        one = acting_member([each for each in acting if each in known], known.__getitem__, picked)
        return TurnOrderView(shown.round, phase or 0, rows), one

    def _group_look(self, members: tuple[int, ...], is_side: bool) -> CharacterView:
        """Return one appearance for those who share a turn, counting only those given."""
        looks = [self._looks.look(member) for member in members]
        first = looks[0]
        if len(looks) == 1:
            return first
        standing = sum(not (each.out or each.down) for each in looks)
        name = SIDE_NAMES[first.side] if is_side else group_name(each.name for each in looks)
        return CharacterView(
            name,
            first.side,
            first.portrait,
            out=all(each.out for each in looks),
            note=f"{standing} of {len(looks)}",
            emblem=first.emblem,
        )


def _unseen_strangers(campaign: Campaign, scene_id: int) -> set[int]:
    """Return the ids of those on a scene who are out of view, and are not the players' heroes.

    They are most of a large fight, and none is known, so they need not be asked about one by one.
    """
    in_view = tokens_in_view(campaign, scene_id)
    unseen = {each.character_id for each in campaign.tokens(scene_id) if each.id not in in_view}
    return unseen - {each.id for each in campaign.find(Character, role="hero", side="party")}
