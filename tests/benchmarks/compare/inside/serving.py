"""Plays one sample of a gesture each time that it is asked to."""

import json
import sys

from tests.benchmarks.compare.inside import fight_gestures, map_gestures, prep_gestures
from tests.benchmarks.compare.inside.gm import Gm
from tests.benchmarks.compare.inside.profiler import Profiler
from tests.benchmarks.compare.inside.stopwatch import Lap

GESTURES = vars(map_gestures) | vars(fight_gestures) | vars(prep_gestures)


def gestures(order, answer):
    gesture = GESTURES[order.row]
    profiler = Profiler(order) if order.profile else None
    gm = Gm(order)
    gm.stopwatch.hold_lulls()
    gm.sit_down()
    answer()
    for line in sys.stdin:
        asked = json.loads(line)
        gm.is_checked = asked["checked"]
        gm.profiler = profiler if asked["warm"] else None
        gm.lap = Lap()
        gesture(gm, asked["number"])
        if gm.profiler and gm.is_checked:
            profiler.save()
        answer(ms=1000 * gm.lap.painted, busy=1000 * gm.lap.busy)
