"""Four hours of play with the waiting left out, and what the program holds after each."""

import gc

from PySide6.QtCore import QObject, QRectF
from PySide6.QtWidgets import QApplication

from tests.benchmarks.compare.inside import fight_gestures, map_gestures, prep_gestures
from tests.benchmarks.compare.inside.gm import Gm
from tests.benchmarks.compare.inside.whole_runs import megabytes


def night(order, answer):
    gm = Gm(order)
    gm.sit_down()
    answer(**held())
    for hour in range(4):
        for minute in range(hour * order.minutes, (hour + 1) * order.minutes):
            play_minute(gm, minute)
        answer(**held())


def play_minute(gm, minute):
    """A move, an attack and the next turn; and every few minutes something else."""
    gm.do(gm.window.context.overlays.toast.hide)  # as it would have by itself, in a minute
    look_at_party(gm)
    map_gestures.drop(gm, minute)
    fight_gestures.point_at_foe(gm, minute)
    before = gm.log[0].id
    gm.do(gm.hands.key, "T")
    gm.do(gm.hands.key, "Return")
    assert gm.log[0].id > before, "nothing was rolled"
    gm.back_to_map()
    if minute % 3 == 0:
        map_gestures.door(gm, minute // 3)
    if minute % 4 == 0:
        fight_gestures.undo(gm, minute)
    if minute % 10 == 0:
        prep_gestures.save_note(gm, minute)
        gm.back_to_map()
    if minute % 15 == 0:
        map_gestures.switch(gm, 0)
        map_gestures.switch(gm, 1)
    fight_gestures.next_turn(gm, minute)
    gm.do(gm.stopwatch.have_a_lull)
    if minute % 5 == 4:
        gm.do(gm.campaign.keep().back_up)


def look_at_party(gm):
    gm.do(gm.canvas.frame, QRectF(2200, 3000, 3840, 2160))


def held():
    resident = megabytes("VmRSS")
    gc.collect()
    windows = [each for each in QApplication.topLevelWidgets() if each.parent() is None]
    owners = QApplication.instance(), *windows
    qt_objects = sum(1 + len(each.findChildren(QObject)) for each in owners)
    python_objects = len(gc.get_objects()) + gc.get_freeze_count()
    return {"resident": resident, "python": python_objects, "qt": qt_objects}
