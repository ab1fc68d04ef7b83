import numpy as np
import pytest

from tests.vtt.mazes import by_shadows, cave, dungeon, pillars
from vtt.sight.looking import Viewpoint, outline_of
from vtt.sight.outline import distances

RADIUS = 24


def places(maze, count):
    rng = np.random.default_rng(1)
    walls, side = maze(count, rng)
    origins = [tuple(np.floor(rng.uniform(0.3, 0.7, 2) * side) + 0.5) for _ in range(30)]
    return [(walls[distances(walls, origin) < RADIUS], origin, RADIUS) for origin in origins]


@pytest.mark.parametrize(
    ("way", "count"), [("ours", 10_000), ("ours", 100_000), ("shapely", 10_000)]
)
@pytest.mark.parametrize("maze", [dungeon, cave, pillars])
def test_sight(benchmark, maze, way, count):
    benchmark.group = f"sight: {maze.__name__}"
    todo = iter(places(maze, count))
    work = by_shadows if way == "shapely" else lambda *given: outline_of(Viewpoint(*given)).corners
    assert benchmark.pedantic(work, setup=lambda: (next(todo), {}), rounds=30) is not None
