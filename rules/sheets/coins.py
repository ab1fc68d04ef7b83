"""A character's money: gaining it, paying with change, and sharing it out."""

import math
from collections import Counter
from collections.abc import Mapping

from rules.dice.values import as_number
from rules.errors import Refusal
from rules.numbers import Number, listed
from rules.schema.system import System
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Game, Sheet
from rules.sheets.values import Values

Coins = Mapping[str, int]  # how many, by the key of their field


def coins_of(sheet: Sheet) -> dict[str, int]:
    """Return the coins that a character has. A debt is none."""
    held = {key: math.floor(_held(sheet, key)) for key in sheet.game.system.coins}
    return {key: count for key, count in held.items() if count > 0}


def show_coins(system: System, coins: Coins) -> str:
    """Return a text such as "1,200 gp and 5 sp"."""
    return listed([f"{n:,} {system.coins[key].words[0]}" for key, n in coins.items() if n])


def with_coins(sheet: Sheet, coins: Coins) -> Sheet:
    """Return the sheet with these coins added, or taken where the count is below 0."""
    for key, count in coins.items():
        if count:
            sheet = sheet.with_value(key, stored_number(_held(sheet, key) + count))
    return sheet


def after_paying(sheet: Sheet, price: Coins) -> Sheet:
    """Return the sheet with a price paid, or refuse if its money does not reach.

    What it lacks in the coins that are named is paid in others, larger ones first, with change.
    """
    worths = _worths(sheet.game)
    held = Counter(coins_of(sheet))
    paid = held & Counter(price)
    lacking = Counter(price) - paid
    owed = sum(worths.get(key, 0) * count for key, count in lacking.items())
    named = max((worths.get(key, 0) for key in lacking), default=0)
    larger = [key for key in reversed(worths) if worths[key] >= named]
    for key in (*larger, *(key for key in worths if key not in larger)):
        count = min(held[key] - paid[key], max(0, -(-owed // worths[key])))
        paid[key] += count
        owed -= count * worths[key]
    if owed > 0 or not lacking.keys() <= worths.keys():
        system = sheet.game.system
        has = f"only {show_coins(system, held)}" if held else "no money"
        raise Refusal(f"{sheet.name} has {has}, and cannot pay {show_coins(system, price)}.")
    change = _as_change(sheet.game, -owed)
    change.subtract(paid)
    return with_coins(sheet, change)


def shares_of(game: Game, coins: Coins, sharers: int) -> list[Counter[str]]:
    """Divide coins evenly. Those left over are changed into smaller ones, as far as there are any.

    The last odd ones go to the first sharers, one each.
    """
    worths = _worths(game)
    heap = Counter(coins)
    shares = [Counter[str]() for _ in range(sharers)]
    turn = 0
    for key in dict.fromkeys([*worths, *coins]):
        each, odd = divmod(heap[key], sharers)
        for share in shares:
            share[key] = each
        if smaller := _next_smaller(game, key):
            heap[smaller] += odd * worths[key] // worths[smaller]
            continue
        for _ in range(odd):
            shares[turn % sharers][key] += 1
            turn += 1
    return [+share for share in shares]


def _held(sheet: Sheet, key: str) -> Number:
    return as_number(sheet.as_written.value(key) or 0)


def _worths(game: Game) -> dict[str, Number]:
    """Return the worth of each coin that can be exchanged, the largest first."""
    scope = Values({}, {}, {"rule": game.rules})
    coins = game.system.coins.items()
    worths = [(key, coin.worth.number(scope)) for key, coin in coins if coin.worth]
    return {key: worth for key, worth in sorted(worths, key=lambda each: -each[1]) if worth > 0}


def _next_smaller(game: Game, key: str) -> str:
    """Return the largest usual coin into which this one changes with nothing over, or ""."""
    worths = _worths(game)
    worth = worths.get(key, 0)
    usual = (each for each in worths if not game.system.coins[each].rare)
    return next((each for each in usual if worths[each] < worth and not worth % worths[each]), "")


def _as_change(game: Game, value: Number) -> Counter[str]:
    change = Counter[str]()
    for key, worth in _worths(game).items():
        if not game.system.coins[key].rare:
            change[key], value = divmod(value, worth)
    return change
