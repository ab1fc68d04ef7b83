"""When opportunities open and lapse as the turns pass, and how one is paid for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.occasions import occasions_in, responses_of
from rules.actions.own_checks import own_lacks
from rules.combat.allowance import after_paying, left_to
from rules.combat.opportunity import Opportunity
from rules.combat.order import Order, Slot
from rules.errors import Refusal
from rules.schema.system import System
from rules.schema.turns import Turns
from rules.sheets.sheet import Sheet


def with_opened(order: Order, opened: Iterable[Opportunity]) -> Order:
    """Return the order with more opportunities, in place of any for the same occasions."""
    new = tuple(opened)
    occasions = {each.occasion for each in new}
    kept = (each for each in order.opportunities if each.occasion not in occasions)
    return replace(order, opportunities=(*kept, *new))


def without_occasion(order: Order, opportunity: Opportunity) -> Order:
    """Return the order without an opportunity and its alternatives."""
    kept = (each for each in order.opportunities if each.occasion != opportunity.occasion)
    return replace(order, opportunities=tuple(kept))


def after_turn(
    system: System,
    before: Order,
    order: Order,
    sheet_of: Callable[[int], Sheet],
    was_unseen: bool = False,
) -> Order:
    """Return the order in which a turn has just passed, with the opportunities that are then open.

    Those from the last turn stay for one more, since a player may speak up late. A fighter whose
    own turn has begun can still answer the end of the last, with what it had left then. A turn
    that has passed by itself, as that of one who lies dying does, has an end like any other.

    A turn that `was_unseen` by the players is not that one more, or the lapse would tell of it.
    """

    def stays(opportunity: Opportunity) -> bool:
        return opportunity.lasts or (was_unseen and opportunity.on in ("leaving", "hurt"))

    kept = [
        replace(each, lasts=False)
        for each in order.opportunities
        if stays(each) and not order.acts(each.who)
    ]
    ended = _turns_ended(before, order) if "turn_end" in occasions_in(system) else []
    for who in order.members if ended else ():
        others = [slot for slot in ended if who not in slot.members]
        responses = responses_of(sheet_of(who), "turn_end") if others else ()
        had = left_to(before, sheet_of(who)) if responses and order.acts(who) else None
        kept += [
            Opportunity("turn_end", who, each.action, each.item, slot.members[0], had=had)
            for slot in (others if had is None else others[:1])  # `had` pays for only one
            for each in responses
        ]
    return replace(order, opportunities=tuple(kept)) if kept or order.opportunities else order


def _turns_ended(before: Order, order: Order) -> list[Slot]:
    """Return the slot whose turn was passed on, and then those that lost theirs meanwhile."""
    if (passed := before.current) is None:
        return []
    last_ended = {slot.id: slot.ended for slot in before.slots}
    lost = (slot for slot in order.slots if slot.lost and slot.ended > last_ended.get(slot.id, 0))
    return [passed, *(slot for slot in lost if slot.id != passed.id)]


def left_for(order: Order, sheet: Sheet, opportunity: Opportunity) -> Mapping[str, int]:
    """Return what a fighter has from which to pay for an opportunity."""
    return left_to(order, sheet) if opportunity.had is None else opportunity.had


def after_taking(
    turns: Turns, order: Order, opportunity: Opportunity, costs: Mapping[str, int]
) -> Order:
    """Return the order once an opportunity has been taken and paid for.

    Of blows that were left unmade each can be taken, where other opportunities are alternatives.
    """
    if opportunity.on == "unmade":
        rest = list(order.opportunities)
        rest.remove(opportunity)
        return replace(order, opportunities=tuple(rest))
    order = without_occasion(order, opportunity)
    return after_paying(turns, order, opportunity.who, costs) if opportunity.had is None else order


def can_take(attempt: Attempt, left: Mapping[str, int]) -> bool:
    """Return whether the rules allow an attempt on its occasion, with that much left to spend.

    One that has no target yet must only lack nothing of its own.
    """
    is_aimed = attempt.target is not None
    attempt = attempt if is_aimed else replace_fields(attempt, target=attempt.actor)
    try:
        return (
            (attempt.occasion == "unmade" or attempt.answered is not None)
            and not attempt.actor.stopped_by
            and all(cost <= left.get(part, 0) for part, cost in attempt.costs.items())
            and not (attempt.unmet() if is_aimed else own_lacks(attempt))
        )
    except Refusal:
        return False


def by_occasion(opportunities: Iterable[Opportunity]) -> list[list[Opportunity]]:
    """Return opportunities in groups, of each of which one can be taken."""
    groups: dict[object, list[Opportunity]] = {}
    for each in opportunities:
        groups.setdefault(each.occasion, []).append(each)
    return list(groups.values())


def opportunity_for(order: Order, attempt: Attempt) -> Opportunity | None:
    """Return the open opportunity that an attempt takes, however the GM has come to make it."""
    target = attempt.target.who.id if attempt.target else None
    for each in order.opportunities:
        is_same = (each.who, each.action) == (attempt.actor.who.id, attempt.action)
        is_meant = attempt.occasion in ("", each.on)
        is_at_them = each.on not in ("leaving", "hurt") or target in (each.about, None)
        if is_same and is_meant and is_at_them and each.item == attempt.item_name:
            return each
    return None
