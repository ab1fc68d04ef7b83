"""A quicker `cached_property`, for objects of which the lab makes millions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """A property that is worked out once.

        It takes no lock, as Python 3.11's does, so two threads may both work it out.
        """

        def __init__(self, work_out: Callable[[Any], Any]) -> None:
            self._work_out = work_out
            self._name = work_out.__name__
            self.__doc__ = work_out.__doc__

        def __get__(self, holder: Any, owner: type | None = None) -> Any:
            if holder is None:
                return self
            value = holder.__dict__[self._name] = self._work_out(holder)
            return value


__all__ = ["lazy"]
