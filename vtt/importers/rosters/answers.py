"""The answers to what a roster leaves open: what its columns fill, and whom it lists."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["hero", "monster"]
# Why a table's rows have their role: for want of any sign, by some sign, or on the GM's word.
Basis = Literal["assumed", "guessed", "chosen"]


@dataclass(frozen=True)
class TableReading:
    """How one table of a roster is read."""

    fills: dict[int, str]  # by a column's place, the id of the `Column` that it fills
    role: Role  # of the rows that do not say
    basis: Basis
    is_taken: bool = True


@dataclass(frozen=True)
class RosterReading:
    """How a roster is read: a reading for each of its tables, in their order."""

    tables: list[TableReading]
