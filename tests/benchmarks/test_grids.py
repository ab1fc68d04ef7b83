"""Finding the grid of real maps that were rescaled, cropped, compressed and renamed."""

import time
from random import Random

from tests.helpers import encode, read_map
from tests.vtt.importers.hex_art import hex_error, with_hexes
from tests.vtt.importers.test_grid_finder import error
from vtt.media.pictures import decoded

NO_VISIBLE_GRID = "orb-tavern_4.jpg", "dd-sample-0.3.dd2vtt", "da-inn-02.json"


def test_grids(real_maps, tmp_path, capsys):
    rng, right, made_up, times = Random(99), [], [], []
    sources = [
        *real_maps.glob("images/*"),
        *real_maps.glob("uvtt/dd-*"),
        *real_maps.glob("f*/da*.json"),
    ]
    for source in sorted(sources):
        draft = read_map(source)
        image = decoded(draft.picture.data).copy_memory()
        for trial in range(15):
            scale = rng.uniform(0.35, 1.1) if trial else 4000 / max(image.width, image.height)
            copy = image.resize(scale)
            cuts = [
                rng.randrange(side // 8) * bool(trial) for side in (copy.width, copy.height) * 2
            ]
            size = copy.width - cuts[0] - cuts[2], copy.height - cuts[1] - cuts[3]
            data = copy.crop(*cuts[:2], *size).jpegsave_buffer(Q=rng.randint(50, 90))
            (path := tmp_path / "map").write_bytes(data)
            begun, grid = time.perf_counter(), read_map(path).grid
            times += [time.perf_counter() - begun] * (not trial)
            if source.name in NO_VISIBLE_GRID:
                made_up.append(grid.kind != "none")
            else:
                true = draft.grid.cell * scale, -cuts[0], -cuts[1]
                right.append(grid.kind == "square" and error(grid, size, *true) < 0.1)
    with capsys.disabled():
        print(
            f"\ngrids: {sum(right)} of {len(right)} right; {sum(made_up)} of {len(made_up)} made up"
        )
        print(f"the slowest 4,000 px picture, decoding included: {max(times):.2f} s")


def test_hexes(real_maps, tmp_path, capsys):
    """Hexes of any size, shade and strength are drawn over the real maps that show no grid."""
    rng = Random(7)
    errors = []
    squares = 0
    for name in NO_VISIBLE_GRID:
        (source,) = real_maps.glob(f"*/{name}")
        image = decoded(read_map(source).picture.data).copy_memory()
        for trial in range(20):
            art = image.resize(rng.uniform(900, 3000) / max(image.width, image.height)).numpy()
            cell = rng.uniform(max(art.shape) / 60, min(art.shape[:2]) / 6)
            hexes = cell, rng.uniform(0, cell), rng.uniform(0, cell), rng.random() < 0.5
            stretch = 1 if trial % 4 else rng.uniform(0.88, 1.14)
            line = rng.choice((0, 255)), rng.uniform(0.15, 0.7), rng.uniform(1, 4)
            drawn = with_hexes(art, *hexes, *line, stretch)
            (path := tmp_path / "map").write_bytes(encode(drawn, f".jpg[Q={rng.randint(50, 90)}]"))
            draft = read_map(path)
            errors.append(hex_error(draft, *hexes, stretch))
            squares += draft.grid.kind == "square"
    with capsys.disabled():
        right = sum(each < 0.1 for each in errors)
        print(f"\nhexes: {right} of {len(errors)} right; {squares} given squares")
