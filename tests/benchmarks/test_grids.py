"""Finding the grid of real maps that were rescaled, cropped, compressed and renamed."""

import time
from random import Random

from tests.helpers import read_map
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
