"""What a frame of weather costs, and what it does to a drag."""

import time

import numpy as np
import pytest

from tests.benchmarks.compare.tables import blit
from tests.benchmarks.pictures import painted_map
from tests.benchmarks.pillared_hall import MOUSE_PAUSE, drag, open_hall, run_for
from tests.ui.conftest import shell, start, themed  # noqa: F401
from ui.features.weather.presets import PRESETS
from vtt.media.pictures import Picture
from vtt.operations import lights, moods
from vtt.records.characters import Eyes, Lamp
from vtt.records.moods import WEATHER_KINDS

WEATHERS = {each.name: each.changes for each in PRESETS}
WEATHERS["all five, at full strength"] = dict.fromkeys(WEATHER_KINDS, 1.0)


@pytest.fixture
def table(start, campaign_path):  # noqa: F811
    """The hall is open to the sky, and no overlay covers any of it."""
    gm = open_hall(start, campaign_path, Picture(painted_map(2048), 2048, 2048))
    gm.window.projector.change(sides={"party": None})
    gm.settle()
    return gm


def set_weather(gm, **changes):
    moods.change_mood(gm.campaign, gm.window.focus.scene.id, **changes)
    gm.settle()


def milliseconds(work, times=240):
    """The mean processor time, so that the rare frame that starts a flash counts too."""
    begun = time.process_time()
    for _ in range(times):
        work()
    return 1000 * (time.process_time() - begun) / times


def test_a_frame(table, capsys):
    screen = table.players.picture
    screen.weather_clock.is_held = True

    def frame():
        screen.weather_clock.step(1 / 30)
        screen.image()

    def bare_frame():
        screen._invalidate(screen.image().rect())
        screen.image()

    bare = milliseconds(bare_frame)
    costs = {}
    for name, changes in WEATHERS.items():
        set_weather(table, **changes)
        screen.image()
        costs[name] = milliseconds(frame)
    set_weather(table, **WEATHERS["Clear"], tint="night")
    heroes = [table.id(f"Hero {each}") for each in range(5)]
    lights.set_senses(table.campaign, heroes, Eyes(), Lamp(4, 8, "#ffa64d"))
    table.settle()
    costs["five torches at night"] = milliseconds(frame)
    one = blit()
    with capsys.disabled():
        print(f"\none blit: {one:.2f} ms")
        print(f"the same picture with no weather, painted whole: {bare:.2f} ms")
        for name, cost in costs.items():
            print(f"{name}: {cost:.2f} ms, of which weather {(cost - bare) / one:.1f} blits")
    assert costs.pop("Clear") < 0.1 * bare
    assert max(costs[each.name] for each in PRESETS[1:]) - bare <= 2 * one


def test_a_drag(table, capsys):
    still, stormy, shown = [], [], []
    table.players.picture.weather_clock.ticked.connect(lambda: shown.append(1))
    ticks, spent = 0, np.zeros(2)
    for _ in range(3):
        set_weather(table, **WEATHERS["Clear"])
        run_for(0.3)
        spent[0] += milliseconds(lambda: still.extend(drag(table)), times=1)
        set_weather(table, **WEATHERS["Storm"] | {"mist": 0.3})
        run_for(0.3)
        shown.clear()
        spent[1] += milliseconds(lambda: stormy.extend(drag(table)), times=1)
        ticks += len(shown)
    rate = ticks / (sum(stormy) / 1000 + len(stormy) * MOUSE_PAUSE)
    spent /= len(still)
    still, stormy = np.percentile(still, (50, 95)), np.percentile(stormy, (50, 95))
    with capsys.disabled():
        print(f"\na drag frame, median and p95: {still.round(1)} ms over a still,")
        print(f"{stormy.round(1)} ms over a misty storm, which showed {rate:.0f} frames a second")
        print(f"processor time for each move of the mouse: {spent.round(1)} ms")
    assert ticks > 0
    assert spent[1] <= 1.5 * spent[0]
    assert (stormy <= 1.5 * still).all()
