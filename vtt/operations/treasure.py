"""Coins and gear that are found, spent, shared out or passed from one character to another."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.report import describe
from rules.errors import Refusal
from rules.numbers import listed
from rules.sheets import coins, gear
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item
from vtt.campaign.campaign import Campaign
from vtt.operations.log import write_log
from vtt.operations.roll_tables import with_dice_rolled
from vtt.operations.sheets import save_sheet, whom
from vtt.secrecy.visibility import known_heroes
from vtt.text.treasure import Find, TreasureReader

EVERYTHING = "everything", "all"  # the words for all that the givers have
_AFTER_A_TABLE = re.compile(r"\]\] ?,")  # this comma parts two things, whatever the table gives
_MOST_NAMED = 4  # finds in a title


def hand_over_typed(
    campaign: Campaign, givers: Sequence[int], takers: Sequence[int], text: str, cup: Cup
) -> str:
    """Hand over what the GM has typed, with its amounts rolled. See `hand_over`."""
    if text.strip().casefold() in EVERYTHING:
        return _hand_over_all(campaign, givers, takers)
    rolled = with_dice_rolled(campaign, _AFTER_A_TABLE.sub("]];", text), cup)
    finds = TreasureReader(campaign.game.system.coins).read(rolled)
    return hand_over(campaign, givers, takers, finds, cup.lines)


def _hand_over_all(campaign: Campaign, givers: Sequence[int], takers: Sequence[int]) -> str:
    """Have each giver hand over all that it has, but for one who is itself a taker."""
    held = {each: belongings(campaign.sheet(each)) for each in givers}
    giving = [each for each in _parting(givers, takers) if held[each]]
    if not giving or set(givers) == set(takers):
        raise Refusal("There is nothing to take. Choose whom it is from.")
    with campaign.step("Hand everything over"):
        return "\n".join([hand_over(campaign, [each], takers, held[each]) for each in giving])


def hand_over(
    campaign: Campaign,
    givers: Sequence[int],
    takers: Sequence[int],
    finds: Sequence[Find],
    rolled: Sequence[Line] = (),
) -> str:
    """Move coins and things, as one logged step, and return its title.

    With no givers they are found, and with no takers they are spent. Several share evenly.
    """
    if not finds:
        raise Refusal("Name some coins or things, as in 12 gp, 3 torches.")
    if set(givers) == set(takers):
        raise Refusal("Choose whom it is from, or another to get it.")
    handover = _Handover(campaign, givers, takers)
    money = Counter[str]()
    for find in finds:
        if find.coin:
            money[find.coin] += find.count or 0
        else:
            handover.move_thing(find)
    handover.move_coins(money)

    named = [str(each) for each in finds[:_MOST_NAMED]]
    what = listed([*named, "more"] if finds[_MOST_NAMED:] else named)
    known = {hero.id for hero in known_heroes(campaign)}
    title = _title(campaign, givers, takers, what)
    told = _title(campaign, givers if known.issuperset(givers) else (), takers, what)
    heroes = (each for each in (*givers, *takers) if campaign.sheet(each).who.open)
    public = known.issuperset((*(takers or givers), *heroes)) and not campaign.rolls_in_secret
    with campaign.step(title):
        lines = list(rolled)
        for sheet in handover.sheets.values():
            lines += describe(campaign.sheet(sheet.who.id), sheet)
            save_sheet(campaign, sheet)
        write_log(campaign, title, lines, public=public, public_title=told)
    return title


def belongings(sheet: Sheet) -> list[Find]:
    """Return all of a character's coins and gear."""
    kinds = sheet.game.system.coins
    money = [Find(kinds[key].words[0], count, key) for key, count in coins.coins_of(sheet).items()]
    return money + [Find(item.name, gear.count_of(item)) for item in gear.gear_of(sheet)]


def _parting(givers: Sequence[int], takers: Sequence[int]) -> Sequence[int]:
    """Return the givers who part with things: those who are no takers, unless all of them are."""
    return [each for each in givers if each not in takers] or givers


def _title(campaign: Campaign, givers: Sequence[int], takers: Sequence[int], what: str) -> str:
    giving, taking = (whom([campaign.sheet(each) for each in ids]) for ids in (givers, takers))
    if not takers:
        return f"{giving} {'part' if givers[1:] else 'parts'} with {what}"
    source = f" from {giving}" if givers else ""
    return f"{taking} {'share' if takers[1:] else 'gets'} {what}{source}"


class _Handover:
    """The sheets of all who give and take, as they become."""

    def __init__(self, campaign: Campaign, givers: Sequence[int], takers: Sequence[int]) -> None:
        self._game = campaign.game
        self._givers = givers
        self._takers = takers
        self._turns = cycle(takers)  # who gets the next thing that cannot be divided
        self.sheets = {each: campaign.sheet(each) for each in (*givers, *takers)}

    def move_coins(self, money: Counter[str]) -> None:
        for who, share in self._shares(money, self._givers):
            self.sheets[who] = coins.after_paying(self.sheets[who], share)
        for who, share in self._shares(money, self._takers):
            self.sheets[who] = coins.with_coins(self.sheets[who], share)

    def move_thing(self, find: Find) -> None:
        if not self._givers:
            for who, count in self._dealt(find.count or 1).items():
                self.sheets[who] = gear.with_found(
                    self.sheets[who], find.name, find.count and count
                )
            return
        for list_key, stored, count in self._take(find):
            stacks = self._game.system.fields[list_key].stacks
            for who, share in self._dealt(count).items():
                given = stored | {stacks: share} if stacks else stored
                self.sheets[who] = gear.with_added(self.sheets[who], list_key, given)

    def _take(self, find: Find) -> list[tuple[str, dict[str, Any], int]]:
        """Take all of a find from the givers, and return each lot's list, values and count."""
        lots = []
        wanted = find.count or 1
        while wanted:
            item = self._held(find, taken=(find.count or 1) - wanted)
            count = min(wanted, gear.count_of(item))
            wanted -= count
            giver, stored = gear.with_taken(item, count)
            self.sheets[giver.who.id] = giver
            lots.append((item.list_key, stored, count))
        return lots

    def _held(self, find: Find, taken: int) -> Item:
        """Return the first of the givers' items with a find's name, or refuse."""
        sheets = [self.sheets[each] for each in _parting(self._givers, self._takers)]
        for sheet in sheets:
            if items := gear.items_called(sheet, find.name):
                return items[0]
        if taken or sheets[1:]:
            have = "have" if sheets[1:] else "has"
            amount = f"only {taken:,} of" if taken else "no"
            raise Refusal(f"{whom(sheets)} {have} {amount} “{find.name[:60]}”.")
        raise gear.lacks(sheets[0], find.name)

    def _shares(self, money: Counter[str], ids: Sequence[int]) -> list[tuple[int, Counter[str]]]:
        shares = coins.shares_of(self._game, money, len(ids)) if ids else []
        return list(zip(ids, shares, strict=True))

    def _dealt(self, count: int) -> Counter[int]:
        """Return how many of some things each taker gets, as they are dealt round."""
        if not self._takers:
            return Counter()
        each, odd = divmod(count, len(self._takers))
        return Counter(dict.fromkeys(self._takers, each)) + Counter(islice(self._turns, odd))
