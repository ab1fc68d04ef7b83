import pytest

from rules.errors import Refusal
from vtt.text.durations import read_span, show_clock, show_span


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("10 min", 600),
        ("1h30m", 5400),
        ("1,5 Hours", 5400),
        ("3 rounds", 18),
        ("−1 day", -86_400),
        (" 5s ", 5),
    ],
)
def test_spans_as_people_type_them(text, seconds):
    assert read_span(text, round_seconds=6) == seconds


@pytest.mark.parametrize("text", ["10", "", "soon", "3 moons", "1 month"])
def test_a_span_without_a_known_unit_is_refused(text):
    with pytest.raises(Refusal):
        read_span(text, round_seconds=6)


def test_times_are_shown_shortly():
    assert (show_span(5405), show_clock(90_061)) == ("1 h 30 min", "Day 2, 01:01:01")
