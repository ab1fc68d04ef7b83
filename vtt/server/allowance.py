"""How fast one device may ask for things."""

import asyncio
import time

from vtt.server import limits


class Allowance:
    """A budget that requests spend and time refills."""

    def __init__(self) -> None:
        self._left = float(limits.ALLOWANCE)
        self._counted_at = time.monotonic()

    async def spend(self, cost: int) -> None:
        """Take off a cost, and wait until any debt has been earned."""
        now = time.monotonic()
        earned = (now - self._counted_at) * limits.ALLOWANCE_A_SECOND
        self._counted_at = now
        self._left = min(limits.ALLOWANCE, self._left + earned) - cost
        await asyncio.sleep(max(0, -self._left) / limits.ALLOWANCE_A_SECOND)
