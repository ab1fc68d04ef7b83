"""Hexes drawn over pictures, and how far a found grid is from them."""

import math

import numpy as np

ROW = math.sqrt(3) / 2


def with_hexes(rgb, cell, x, y, flat=False, ink=0, opacity=0.5, width=1.5, stretch=1):
    """One hex has its middle at x, y. `stretch` draws the rows that much further apart."""
    across = np.arange(rgb.shape[1], dtype=np.float32)[None, :] + 0.5 - x
    down = np.arange(rgb.shape[0], dtype=np.float32)[:, None] + 0.5 - y
    along, over = (down, across / stretch) if flat else (across, down / stretch)
    reaches = []
    for shift in (0, 0.5):
        a = np.abs((along / cell + shift + 0.5) % 1 - 0.5)
        b = np.abs((over / cell / (2 * ROW) + shift + 0.5) % 1 - 0.5) * 2 * ROW
        reaches.append(np.maximum(a, a / 2 + b * ROW))
    to_side = (0.5 - np.minimum(*reaches)) * cell
    cover = opacity * np.clip(width / 2 + 0.5 - to_side, 0, 1)[..., None]
    return (rgb * (1 - cover) + ink * cover).astype(np.uint8)


def hex_error(draft, cell, x, y, flat=False, stretch=1):
    """The worst over the picture, in cells."""
    picture = draft.picture
    if draft.grid.kind != ("hex-flat" if flat else "hex-pointy"):
        return math.inf
    steps = np.array([cell, 2 * ROW * cell * stretch])[:: -1 if flat else 1]
    size = np.array([picture.width, picture.height])
    worst = abs(draft.grid.cell / cell - 1)
    for share in ((0, 0), (0, 1), (1, 0), (1, 1), (0.5, 0.5)):
        middle = (x, y) + np.round((size * share - (x, y)) / steps) * steps
        on_scene = tuple(middle * (draft.width, draft.height) / size)
        worst = max(worst, math.dist(draft.grid.snap(on_scene), on_scene) / cell)
    return worst
