"""What a system file says of the time between fights: rests, coins and experience."""

from __future__ import annotations

from typing import Annotated

import msgspec

from rules.schema.fields import Phrase
from rules.schema.formulas import Formula, Spec

COUNT_PARAM = "count"  # of the action that is a rest's `spend`


class Rest(Spec, frozen=True):
    """A rest that the whole party takes together: a `[rests.KEY]` of the file."""

    label: str
    action: str  # what each who rests plays, once the time has passed
    seconds: Formula = Formula("0")  # how long it takes
    spend: str = ""  # an action that each may then play at will; it has the parameter `count`


class Coin(Spec, frozen=True):
    """A kind of money: a `[coins.KEY]` of the file, whose key is that of a number field."""

    words: Annotated[list[str], msgspec.Meta(min_length=1)]  # as texts call it; the usual one first
    worth: Formula | None = None  # in the smallest coin; without this, it is never exchanged
    rare: bool = False  # it is never given as change


class Experience(Spec, frozen=True):
    """What the heroes share, when a fight ends, for those whom they have beaten."""

    field: str  # the key of a hero's number
    worth: Formula  # what a beaten character gives
    when: Formula | None = None  # it is given only while this holds of the house rules
    due: Phrase | None = None  # what a hero's sheet says when it has enough for something
