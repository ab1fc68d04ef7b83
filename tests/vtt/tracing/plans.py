"""Small pictures of walls on a tiled floor, drawn from the walls that a trace should find."""

from itertools import pairwise

import numpy as np

from vtt.geometry.grid import Grid
from vtt.media.pictures import key_of, vips
from vtt.records.scenes import Scene

COLUMNS = 14
ROWS = 9


def chain(*corners):
    return list(pairwise(corners))


# Two rooms with a doorway between them, from (5, 3) to (5, 4). The shed touches neither.
HOUSE = [
    *chain((1, 1), (9, 1), (9, 7), (1, 7), (1, 1)),
    ((5, 1), (5, 3)),
    ((5, 4), (5, 7)),
]
SHED = chain((11, 3), (13, 3), (13, 5), (11, 5), (11, 3))
DOORWAY = (5, 3), (5, 4)


def drawn(walls=(*HOUSE, *SHED), cell=40, more="", size=(COLUMNS, ROWS), ending=".png"):
    """Grey walls with a black outline, on boards with a printed grid, and a red table."""
    columns, rows = size
    path = " ".join(f"M{x1} {y1}L{x2} {y2}" for (x1, y1), (x2, y2) in walls)
    grid = " ".join(f"M{each} 0V{rows}M0 {each}H{columns}" for each in range(max(size)))
    drawing = f"""<svg xmlns="http://www.w3.org/2000/svg" width="{columns * cell}"
        height="{rows * cell}" viewBox="0 0 {columns} {rows}">
      <rect width="{columns}" height="{rows}" fill="#b59a6e"/>
      <rect x="1" y="1" width="4" height="6" fill="#8fa3a0"/>
      <path d="{grid}" stroke="#000" stroke-opacity=".35" stroke-width=".04"/>
      <rect x="6" y="1.15" width="2" height="1" fill="#822" stroke="#000" stroke-width=".04"/>
      <path d="{path}" stroke="#111" stroke-width=".28" stroke-linecap="square"/>
      <path d="{path}" stroke="#6b6b72" stroke-width=".18" stroke-linecap="square"/>
      {more}</svg>"""
    return vips().Image.svgload_buffer(drawing.encode()).flatten().write_to_buffer(ending)


def scene_of(picture, grid, size=(COLUMNS * 100, ROWS * 100)):
    width, height = size
    return Scene(
        1, name="Plan", width=width, height=height, grid=grid, fog_step=4, picture=key_of(picture)
    )


def in_cells(segments, cell=100):
    """In one order, whichever way each runs."""
    ends = np.round(np.reshape(segments, (-1, 2, 2)) / cell, 3).tolist()
    return sorted(tuple(sorted(map(tuple, each))) for each in ends)


def plain(walls):
    return in_cells(walls, cell=1)


SQUARES = Grid(100)
