import msgspec
import numpy as np
import pytest

from tests.helpers import encode, read_map
from tests.vtt.importers.hex_art import hex_error, with_hexes
from tests.vtt.maps import gridded
from vtt.geometry.grid import Grid
from vtt.importers.plain_picture import draft_from_picture
from vtt.media.pictures import decoded, read_picture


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


def draft_of(rgb):
    draft = draft_from_picture("Map", read_picture(encode(rgb)))
    msgspec.to_builtins((draft.grid, draft.width, draft.height))  # NumPy's numbers cannot be saved
    return draft


def ground(rng, size, cell=0, style=None):
    return decoded(gridded(rng, size, cell, 11, 23, style)).numpy()


@pytest.mark.parametrize("seed", range(16))
def test_hexes_are_found_whatever_their_size_place_and_line(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(600, 1200, 2).tolist()
    cell = rng.uniform(24, 150)
    hexes = cell, *rng.uniform(0, cell, 2), seed % 2 == 1
    on_paper = seed % 8 < 2
    art = np.full((size[1], size[0], 3), 240) if on_paper else ground(rng, size)
    ink = 255 if seed % 8 > 5 else 0
    draft = draft_of(with_hexes(art, *hexes, ink, rng.uniform(0.25, 1), rng.uniform(1, 5)))
    assert hex_error(draft, *hexes) < 0.05
    assert [draft.width, draft.height] == size
    assert draft.remarks == []


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("stretch", [0.866, 1.0104, 1.155])  # at each, sides line up as squares do
def test_a_picture_of_squashed_hexes_is_stretched_to_fit_its_grid(flat, stretch):
    paper = np.full((1100, 1100, 3), 255)
    draft = draft_of(with_hexes(paper, 72, 10, 20, flat, opacity=1, stretch=stretch))
    assert hex_error(draft, 72, 10, 20, flat, stretch) < 0.05
    assert "not regular" in draft.remarks[0]


def test_hexes_that_differ_only_in_colour_are_found():
    rng = np.random.default_rng(0)
    grid = Grid(60, 7, 12, "hex-flat")
    middles = np.array(list(grid.cells_in(-60, -60, 660, 560)), np.float32)
    down, across = np.mgrid[:500, :600].astype(np.float32) + 0.5
    nearest = np.argmin([np.hypot(across - x, down - y) for x, y in middles], axis=0)
    colours = rng.integers(40, 220, (4, 3), np.uint8)
    draft = draft_of(colours[rng.integers(0, 4, len(middles))][nearest])
    assert hex_error(draft, 60, *middles[0], flat=True) < 0.05


def test_a_floor_of_small_hexes_does_not_hide_a_square_grid():
    art = ground(np.random.default_rng(0), (1200, 900), 100, "dark")
    art[:400, :500] = with_hexes(art[:400, :500], 27, 0, 0)
    grid = draft_of(art).grid
    assert grid.kind == "square" and error(grid, (1200, 900), 100, 11, 23) < 0.1


@pytest.mark.parametrize("pattern", ["triangles", "bricks"])
def test_other_staggered_patterns_are_no_hexes(pattern):
    down, across = np.mgrid[:800, :900]
    if pattern == "bricks":
        lines = (down % 52 < 2) | ((across + down // 52 * 30) % 60 < 2)
    else:
        slants = (across / 2 + sign * down * 0.866 for sign in (1, -1))
        lines = np.any([each % 40 < 2 for each in (across, *slants)], axis=0)
    assert not draft_of(np.dstack([np.where(lines, 0, 255).astype(np.uint8)] * 3)).grid.hexes


def small_plan(rng, cell, dotted=True):
    """Three hatched rooms on a big empty page. Their grid has a corner at 2000, 500."""
    page = np.full((2600, 5200), 225, np.uint8)
    for column, row, wide, high in ((0, 0, 5, 4), (6, 1, 4, 6), (0, 6, 4, 5)):
        left = 2000 + column * cell
        top = 500 + row * cell
        around = page[top - 40 : top + high * cell + 40, left - 40 : left + wide * cell + 40]
        down, across = np.indices(around.shape)
        slants = rng.uniform(0, np.pi, (40, 40))[down // 30, across // 30]
        around[(across * np.cos(slants) + down * np.sin(slants)) % 9 < 3] = 0
        around[35:-35, 35:-35] = 0
        floor = around[45:-45, 45:-45]
        floor[:] = 238
        down, across = np.indices(floor.shape) + 6
        if dotted:
            floor[(across % cell < 2) & (down % 14 < 5)] = 0
            floor[(down % cell < 2) & (across % 14 < 5)] = 0
    return np.dstack([page] * 3)


@pytest.mark.parametrize("cell", [70, 94, 121])
def test_a_dotted_grid_is_found_on_a_mostly_empty_page(cell):
    grid = draft_of(small_plan(np.random.default_rng(cell), cell)).grid
    assert grid.kind == "square"
    assert error(grid, (5200, 2600), cell, 2000, 500) < 0.1


def test_a_plan_without_lines_gets_no_grid():
    assert draft_of(small_plan(np.random.default_rng(0), 94, dotted=False)).grid.kind == "none"


@pytest.mark.parametrize("room", [(600, 450), (300, 300), (500, 200), (840, 630)])
def test_one_room_is_no_grid(room):
    width, height = room
    rgb = np.full((1200, 2100, 3), (70, 90, 60), np.uint8)
    rgb[300 : 301 + height, 300 : 301 + width] = 0
    rgb[306 : 295 + height, 306 : 295 + width] = (200, 190, 160)
    assert draft_of(rgb).grid.kind == "none"


def test_three_cells_each_way_are_a_grid():
    rgb = np.full((300, 300, 3), 220, np.uint8)
    rgb[99:101] = rgb[199:201] = rgb[:, 99:101] = rgb[:, 199:201] = 0
    assert draft_of(rgb).grid.cell == 100
