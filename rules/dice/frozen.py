"""Bases for the small classes that a roll is made of, in place of `dataclasses`.

Importing that module and having it write a roll's twenty classes takes twice as long as starting
Python, which `vtt roll` cannot afford. These write no code, and leave it to mypy to check calls.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar, TypeVar, dataclass_transform


class _Annotated:
    """A class whose annotations are its fields. Those named in `uncompared` make no difference."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    _compared: ClassVar[Callable[[object], object]]

    def __init_subclass__(cls, uncompared: tuple[str, ...] = ()) -> None:
        names = tuple(cls.__annotations__)
        cls.__match_args__ = names  # type: ignore[misc]
        cls._compared = attrgetter("__class__", *(name for name in names if name not in uncompared))

    def __init__(self, *values: Any, **named: Any) -> None:
        self.__dict__.update(zip(self.__match_args__, values, strict=False), **named)

    def __eq__(self, other: object) -> bool:
        kind = type(self)
        return type(other) is kind and kind._compared(self) == kind._compared(other)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Only the fields are pickled, and nothing that was remembered beside them."""
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.__match_args__)
        return f"{type(self).__name__}({fields})"


@dataclass_transform()
class Fields(_Annotated):
    """Fields that can be changed."""


@dataclass_transform(frozen_default=True)
class Frozen(_Annotated):
    """Fields that never change, and so can be a key."""

    def __hash__(self) -> int:
        return hash(type(self)._compared(self))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed.")


F = TypeVar("F", bound=_Annotated)


def replace(original: F, **changes: Any) -> F:
    """Return a copy with other values for some fields."""
    fields = {name: getattr(original, name) for name in original.__match_args__}
    return type(original)(**(fields | changes))
