"""What lasts only while a character keeps it up, or for a time: whether it still does.

A condition or a zone can be tied to a condition of its keeper's, as a spell is to concentration.
The table and the lab both ask here after each change, until nothing more follows.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.combat.order import Order
from rules.sheets.applied import Applied, Tie
from rules.sheets.sheet import Sheet
from vtt.board.zones import bearer_of
from vtt.records.characters import Token
from vtt.records.zones import Zone


class Upkeep(NamedTuple):
    """What has to change."""

    sheets: list[Sheet]
    zones: list[Zone]  # that go on, with a tie that has found its keeper
    ended: list[Zone]


def has_ties(conditions: Iterable[Applied]) -> bool:
    """Return whether any of a character's conditions is kept up, or keeps something up."""
    return any(held.ties or held.keeps for held in conditions)


def is_over(
    zone: Zone, tokens: Iterable[Token], clock: int, round_seconds: int, order: Order | None
) -> bool:
    """Return whether a zone has run out, or is an aura whose caster is not among the tokens.

    Its last round lasts until its caster's turn in it has ended, as that of a condition does.
    """
    if zone.aura and bearer_of(zone, tokens) is None:
        return True
    if zone.until is None or clock < zone.until:
        return False
    if order is None or clock >= zone.until + round_seconds:
        return True
    return all(slot.ended >= order.round for slot in order.slots if zone.caster in slot.members)


def upkeep(
    tied: Sequence[Sheet],
    zones: Sequence[Zone],
    sheet_of: Callable[[int], Sheet | None],
    caster: int | None = None,
    ending: Collection[int] = (),
) -> Upkeep:
    """Return what follows at once from how things stand. More may follow from that.

    `tied` are the sheets that have ties, and `ending` the ids of zones that end in any case. Ties
    that an action has just made go to its `caster`. A condition that was keeping things up ends
    with the last of them, or with the last of its zones.
    """
    keeping = _Keeping(sheet_of, caster)
    lasting = [keeping.zone(each) for each in zones if each.id not in ending]
    kept = {zone.id: zone for zone in lasting if zone}
    released = {each.tie for each in zones if each.id in ending} - keeping.ties
    sheets = {sheet.who.id: keeping.sheet(sheet) for sheet in tied}
    if caster is not None and (sheet := sheet_of(caster)):
        sheets.setdefault(caster, sheet)
    marked = (_marked(sheet, keeping.ties - released) for sheet in sheets.values())
    return Upkeep(
        sheets=[each for each in marked if _differs(each, sheet_of(each.who.id))],
        zones=[kept[each.id] for each in zones if kept.get(each.id, each) != each],
        ended=[each for each in zones if each.id not in kept],
    )


def _differs(now: Sheet, before: Sheet | None) -> bool:
    return before is not None and now.applied != before.applied


def _marked(sheet: Sheet, ties: Collection[Tie | None]) -> Sheet:
    """Return a sheet whose conditions know if they keep anything up, less those that have done."""
    conditions = []
    for held in sheet.applied:
        if Tie(held.name, sheet.who.id) in ties:
            conditions.append(replace(held, keeps=True))
        elif not held.keeps:
            conditions.append(held)
    return sheet.with_conditions(conditions)


class _Keeping:
    """Tries ties against their keepers' sheets. `ties` collects those that hold."""

    def __init__(self, sheet_of: Callable[[int], Sheet | None], caster: int | None) -> None:
        self._sheet_of = sheet_of
        self._caster = caster
        self.ties: set[Tie | None] = set()

    def zone(self, zone: Zone) -> Zone | None:
        """Return a zone as it goes on, or None if its tie is broken."""
        if zone.tie is None:
            return zone
        tie = self._if_holding(zone.tie)
        return replace(zone, tie=tie) if tie else None

    def sheet(self, sheet: Sheet) -> Sheet:
        """Return a sheet without the conditions of which every tie is broken."""
        conditions = []
        for held in sheet.applied:
            ties = tuple(dict.fromkeys(filter(None, map(self._if_holding, held.ties))))
            if ties or not held.ties:
                conditions.append(replace(held, ties=ties))
        return sheet.with_conditions(conditions)

    def _if_holding(self, tie: Tie) -> Tie | None:
        """Return a tie with its keeper, if that one has the condition which it was made for.

        A condition that is put on again starts as one that `keeps` nothing, so older ties break.
        """
        is_new = tie.keeper is None
        keeper = self._caster if is_new else tie.keeper
        sheet = None if keeper is None else self._sheet_of(keeper)
        if sheet is None or sheet.out:
            return None
        held = next((each for each in sheet.applied if each.name == tie.condition), None)
        if not (is_new or held.keeps if held else sheet.value(tie.condition)):
            return None
        self.ties.add(tie := Tie(tie.condition, keeper))
        return tie
