"""How many of a video's frames a computer is given."""

import pytest

from ui.media.pace import Pace


def times_shown(rate, seconds, cost_at):
    """Play on a computer that each shown frame keeps busy for `cost_at(now)` seconds."""
    pace, now, free, times = Pace(), 0, 0, []
    while now < seconds:
        now += 1 / rate / pace.gear.speed
        if (picked := pace.pick(1 / rate)) and now >= free:
            free = now + cost_at(now)
            pace.note_shown(picked, now)
            times.append(now)
    return pace.gear, sum(each > seconds - 10 for each in times) / 10


@pytest.mark.parametrize(
    ("rate", "cost", "most", "speed", "shown"),
    [
        (30, 0.02, 30, 1, 30),
        (24, 0.02, 30, 1, 24),
        (60, 0.02, 30, 1, 30),
        (29.97, 0.05, 15, 1, 15),
        (30, 0.1, 8, 0.25, 7.5),
    ],
)
def test_a_computer_that_cannot_keep_up_is_given_fewer(rate, cost, most, speed, shown):
    gear, frames = times_shown(rate, 200, lambda now: cost)
    assert (gear, frames) == ((most, speed), pytest.approx(shown, abs=0.3))


def test_all_frames_come_back_once_other_work_has_ended():
    def cost_at(now):
        return 0.1 if now < 20 else 0.02

    assert times_shown(30, 30, cost_at)[1] < 8
    assert times_shown(30, 240, cost_at)[1] == pytest.approx(30, abs=0.3)
