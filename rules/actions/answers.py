"""What was answered to an action's requests, kept so that it can be played again."""

from typing import Literal

import msgspec

# Campaigns save the values of this type. One that is removed or renamed cannot be loaded.
AnsweredBy = Literal[
    "program",  # a roll of the program's dice
    "table",  # a roll of real dice
    "both",  # a roll begun with real dice, which the program finished
    "corrected",  # a roll that the GM changed from the log
    "chosen",  # a choice
    "rules",  # a ruling, as the rules gave it
    "gm",  # a ruling that the GM changed
    "offer",  # an offer, taken or not
]


class Answer(msgspec.Struct, frozen=True):
    """The answer to one request, as it would be typed: a line of a transcript.

    `key` says whose it is, to what, and which time of asking.
    """

    key: str
    label: str
    text: str
    by: AnsweredBy
    asked: str = ""  # the dice, the options, or the value that the rules gave
    options: tuple[str, ...] = ()  # of an offer; its text is the one taken, if any
    takers: tuple[int | None, ...] = ()  # for each of those, whose player may take it

    @property
    def is_ruling(self) -> bool:
        return self.by in ("rules", "gm")

    @property
    def roller(self) -> int | None:
        """The id of the character who was asked, if anyone was."""
        whose = self.key.partition("/")[0]
        return int(whose) if whose.isdigit() else None
