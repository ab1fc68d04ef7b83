import numpy as np
import pytest

from tests.helpers import read_map
from tests.vtt.maps import gridded


def error(grid, size, cell, x, y):
    """The worst over the picture, in cells."""
    worst = 0
    for found, true, side in ((grid.x, x, size[0]), (grid.y, y, size[1])):
        near = (found - true + cell / 2) % cell - cell / 2
        worst = max(worst, abs(near), abs(near + (grid.cell - cell) * side / cell))
    return worst / cell


@pytest.mark.parametrize("seed", range(12))
def test_a_grid_is_found_whatever_its_size_place_and_line(tmp_path, seed):
    rng = np.random.default_rng(seed)
    size, cell = rng.integers(600, 1300, 2).tolist(), rng.uniform(22, 130)
    x, y = rng.uniform(0, cell, 2)
    style = ("dark", "light", "dashed", "dotted")[seed % 4]
    (path := tmp_path / "wrong_12x9_70ppi").write_bytes(gridded(rng, size, cell, x, y, style))
    grid = read_map(path).grid
    assert grid.kind == "square" and error(grid, size, cell, x, y) < 0.1


@pytest.mark.parametrize("seed", range(4))
def test_no_grid_is_made_up_whatever_the_name_says(tmp_path, seed):
    data = gridded(np.random.default_rng(seed), (960, 640), 0, 0, 0, None)
    (path := tmp_path / "crypt_30x20.jpg").write_bytes(data)
    assert read_map(path).grid.kind == "none"


def test_real_pictures_need_no_name(real_maps, tmp_path):
    found = {}
    for path in (real_maps / "images").iterdir():
        (tmp_path / "map").write_bytes(path.read_bytes())
        draft = read_map(tmp_path / "map")
        size = "{:g}x{:g}".format(*draft.grid.in_cells((draft.width, draft.height)))
        found[path.stem] = "4" if draft.grid.kind == "none" else size  # the gridless one ends so
    assert found == {name: name.rpartition("_")[2] for name in found} and len(found) == 7
