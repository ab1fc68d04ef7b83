"""How fast something may be done."""

import asyncio
import time

from vtt.server.limits import Rate


class Throttle:
    """A budget that is spent, and that time refills."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._left = float(rate.at_once)
        self._counted_at = time.monotonic()
        self._line = asyncio.Lock()

    def take(self, cost: int) -> bool:
        """Take off a cost if there is enough left, and return whether there was."""
        now = time.monotonic()
        earned = (now - self._counted_at) * self._rate.a_second
        self._counted_at = now
        self._left = min(self._rate.at_once, self._left + earned)
        if cost > self._left:
            return False
        self._left -= cost
        return True

    async def spend(self, cost: int = 1) -> None:
        """Wait in line until a cost can be taken off. Whoever gives up waiting leaves no debt."""
        async with self._line:
            while not self.take(cost):
                await asyncio.sleep((cost - self._left) / self._rate.a_second)
