"""Money, in gold crowns (gc) and silver shillings (ss)."""

from dataclasses import dataclass

from rules.sheets.sheet import Sheet
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number


@dataclass(frozen=True)
class Money:
    """An amount in the two coins. Gold below 0 is a debt."""

    gold: int = 0
    silver: int = 0

    def __add__(self, other: "Money") -> "Money":
        return Money(self.gold + other.gold, self.silver + other.silver)

    def __bool__(self) -> bool:
        return bool(self.gold or self.silver)

    def __str__(self) -> str:
        coins = ((self.gold, "gc"), (self.silver, "ss"))
        return " and ".join(f"{amount:,}{coin}" for amount, coin in coins if amount) or "no money"


def purse_of(sheet: Sheet) -> Money:
    return Money(int(number(sheet, "gold")), int(number(sheet, "silver")))


def can_pay(sheet: Sheet, price: Money) -> bool:
    return not price or _left_after(sheet, price).gold >= 0


def pay(ledger: Ledger, payer: Sheet, price: Money, payee: Sheet | None) -> None:
    """Take a price from one purse, into debt if need be, and put it in the payee's, if any."""
    if not price:
        return
    left = _left_after(ledger.now(payer), price)
    ledger.set(payer, gold=left.gold, silver=left.silver)
    if payee:
        richer = purse_of(ledger.now(payee)) + price
        ledger.set(payee, gold=richer.gold, silver=richer.silver)


def _left_after(sheet: Sheet, price: Money) -> Money:
    """Return a purse less a price. Coins are changed only where one kind runs short."""
    rate = max(1, int(number(sheet.game.rules, "silver_per_gold")))
    purse = purse_of(sheet)
    gold = purse.gold - price.gold
    silver = purse.silver - price.silver
    # The crowns that silver buys, or below 0 those that are changed into silver.
    bought = min(max(0, -gold), silver // rate)
    return Money(gold + bought, silver - bought * rate)
