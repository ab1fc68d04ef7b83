"""Bases for the small classes that a roll is made of, in place of `dataclasses`.

`vtt roll` has no time to import that module or msgspec. A named tuple would equal one of another
class, and cannot leave a field out of comparisons.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar, TypeVar, dataclass_transform


class _Annotated:
    """A class whose annotations are its fields. Those named in `uncompared` make no difference."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    _compared: ClassVar[Callable[[object], object]]

    def __init_subclass__(cls, uncompared: tuple[str, ...] = ()) -> None:
        if cls.__match_args__:
            raise TypeError(f"{cls.__name__} cannot inherit fields.")
        names = tuple(cls.__annotations__)
        if not set(uncompared) <= set(names):
            raise TypeError(f"{cls.__name__} does not have all of the fields {uncompared}.")
        cls.__match_args__ = names  # type: ignore[misc]
        cls._compared = attrgetter("__class__", *(name for name in names if name not in uncompared))

    def __init__(self, *values: Any, **named: Any) -> None:
        """Give the class an `__init__` of its own. That waits until now, as most rolls need few."""
        kind = type(self)
        initialise = _initialiser_of(kind)
        kind.__init__ = initialise  # type: ignore[method-assign]
        initialise(self, *values, **named)

    def __eq__(self, other: object) -> bool:
        kind = type(self)
        return type(other) is kind and kind._compared(self) == kind._compared(other)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Only the fields are pickled, and nothing that was remembered beside them."""
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.__match_args__)
        return f"{type(self).__name__}({fields})"


def _initialiser_of(kind: type[_Annotated]) -> Callable[..., None]:
    """Return an `__init__` with a parameter for each field, so that Python checks every call."""
    names = kind.__match_args__
    defaults = {name: value for name, value in vars(kind).items() if name in names}
    parameters = (f"{name}={name}" if name in defaults else name for name in names)
    lines = [
        f"def {kind.__name__}(self, {', '.join(parameters)}):",
        "    _fields = self.__dict__",
        *(f"    _fields[{name!r}] = {name}" for name in names),
    ]
    scope = dict(defaults)
    exec("\n".join(lines), scope)
    initialise: Callable[..., None] = scope[kind.__name__]
    return initialise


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

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed.")


F = TypeVar("F", bound=_Annotated)


def replace(original: F, **changes: Any) -> F:
    """Return a copy with other values for some fields."""
    fields = {name: getattr(original, name) for name in original.__match_args__}
    return type(original)(**(fields | changes))
