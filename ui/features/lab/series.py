"""What the lab's page hands to its plots and its table."""

from typing import NamedTuple

from vtt.lab.match import Match
from vtt.lab.tally import Tally


class Series(NamedTuple):
    """One trial's results at one moment, and how they are marked."""

    letter: str
    color: str
    match: Match
    tally: Tally
