import ctypes
import os

from tests.platforms import WINDOWS
from vtt.lab.workers import Lab


def niceness():
    """How readily this process gives way to others."""
    if WINDOWS:
        classes = {0x8000: -1, 0x20: 0, 0x4000: 1, 0x40: 2}  # from above normal to idle
        return classes[ctypes.windll.kernel32.GetPriorityClass(ctypes.c_void_p(-1))]
    return os.nice(0)


def test_a_lab_that_works_aside_gives_way_to_the_window():
    with Lab(aside=True) as lab:
        theirs = lab._pool.submit(niceness).result()
    lowest_asked_for = 1 if WINDOWS else 19
    assert theirs >= min(niceness() + 1, lowest_asked_for)
