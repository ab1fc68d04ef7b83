"""The blows of an action that has several, each at its own target, as a multiattack has."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rules.dice.values import DiceText, Named, Value, member, show_value
from rules.errors import Refusal
from rules.sheets.sheet import Sheet

NOBODY = 0  # as whom a blow is aimed at: it is left out
MOST_BLOWS = 20


class Blow(NamedTuple):
    """One round of a loop that is `aimed`."""

    name: str
    targets: tuple[Sheet, ...]  # those whom it may go to, the first choice first
    unmet: tuple[str, ...]  # what it lacks against the one at whom it is aimed
    action: str = ""  # that it runs
    item: str = ""  # with which that is done
    left_out: bool = False
    params: tuple[tuple[str, Any], ...] = ()  # that its action is given, but for items

    def target_among(self, sheets: Mapping[int, Sheet]) -> Sheet | None:
        """Return the first of its targets who has not fallen, with the sheets as they are now."""
        for before in self.targets:
            now = sheets[before.who.id]
            if not (now.out or (now.health == 0 and before.health != 0)):
                return now
        return None

    def why_unmade(self) -> str:
        return f"{self.name}: not made. {' '.join(self.unmet) or 'Nobody is left in reach.'}"


def one_by_one(listed: Iterable[Value]) -> tuple[Value, ...]:
    """Return a list with each entry such as "Claw 2" as two entries of one claw."""
    found: list[Value] = []
    for each in listed:
        amount = each.find("amount") if isinstance(each, Named) else None
        if isinstance(amount, DiceText) and amount.text.isdecimal() and len(amount.text) < 9:
            what = show_value(member(each, "what"))
            one = Named({"name": what, "what": what, "amount": DiceText("1")})
            found += [one] * min(int(amount.text), MOST_BLOWS + 1)
        else:
            found.append(each)
    if len(found) > MOST_BLOWS:
        raise Refusal(f"One action can have {MOST_BLOWS} blows at most.")
    return tuple(found)
