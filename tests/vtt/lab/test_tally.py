"""How a chance is written."""

from collections import Counter

import pytest

from vtt.lab.tally import Tally


@pytest.mark.parametrize(
    ("won", "lost", "words"),
    [(11, 0, "74 to 100%"), (0, 27, "0 to 12%"), (5, 5, "24 to 76%"), (500, 500, "50% ± 3.1")],
)
def test_few_fights_give_a_range_and_many_a_margin(won, lost, words):
    assert Tally(Counter(party=won, enemy=lost)).in_words("party") == words
