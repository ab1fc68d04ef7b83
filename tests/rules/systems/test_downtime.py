"""In ABDE, heroes who rest or train side by side move the clock once."""

import pytest

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.report import resolve
from tests.helpers import sheet_of

DAY = 86_400


class Party:
    def __init__(self):
        self.sheets = {name: sheet_of("abde", name) for name in "ABC"}
        self.clock = 1000

    def do(self, name, action, **params):
        others = tuple(sheet for key, sheet in self.sheets.items() if key != name)
        attempt = Attempt(action, self.sheets[name], None, params, others=others, clock=self.clock)
        report = resolve(attempt, Cup())
        self.sheets.update({sheet.name: sheet for sheet in report.sheets.values()})
        self.clock += sum(wait.seconds for wait in report.happenings)


@pytest.mark.parametrize(
    ("deeds", "days"),
    [
        ([("A", "rest", {}), ("B", "rest", {}), ("C", "rest", {})], 1),
        ([("A", "rest", {}), ("A", "rest", {}), ("B", "rest", {}), ("B", "rest", {})], 2),
        ([("A", "rest", {}), ("B", "rest", {"days": 3}), ("C", "rest", {"days": 2})], 3),
        ([("A", "train", {"weeks": 12}), ("B", "train", {"weeks": 8}), ("C", "rest", {})], 84),
        ([("A", "rest", {"party": True}), ("B", "rest", {"party": True})], 2),
        ([("A", "cram", {}), ("B", "cram", {}), ("A", "cram", {}), ("A", "cram", {})], 1),
        ([("A", "rest", {"clock": False})], 0),
    ],
)
def test_the_clock_moves_by_the_longest_of_the_heroes_times(deeds, days):
    party = Party()
    for name, action, params in deeds:
        party.do(name, action, **params)
    assert party.clock == 1000 + days * DAY


def test_a_rest_after_other_events_takes_its_own_day():
    party = Party()
    party.do("A", "rest")
    party.clock += 15
    party.do("B", "rest")
    assert party.clock == 1015 + 2 * DAY
