"""Small files of each format."""

import numpy as np

from tests.helpers import encode, points, universal


def foundry(version):
    """At 75 px a cell, the picture's corner is at 1125, less a shift of 5 and 0."""
    old = version < 9
    sight = "sense" if old else "sight"
    stops = 1 if old else 20
    glow = {"dim": 30, "bright": 10, "angle": 90}
    scene = {
        "name": "Inn",
        "width": 4350,
        "height": 4350,
        "padding": 0.25,
        "walls": [
            {"c": [1195, 1200, 1345, 1200], "move": stops, sight: stops, "door": 0},
            {"c": [1345, 1200, 1420, 1200], "move": stops, sight: 0},
            {"c": [1420, 1200, 1495, 1200], "move": 0, sight: stops},
            {"c": [1495, 1200, 1570, 1200], "move": stops, sight: stops, "door": 1, "ds": 2},
            {"c": [1570, 1200, 1645, 1200], "move": stops, sight: stops, "door": 2, "ds": 1},
            {"c": [0, 0, 100, 0], "move": stops, sight: stops},
        ],
        "lights": [
            {"x": 1270, "y": 1275, "rotation": 90}
            | (glow | {"tintColor": "#FF9A00"} if old else {"config": glow | {"color": "#ff9a00"}})
        ],
    }
    source = "https://example.org/maps/Old%20Inn.png?v=2"
    if version < 10:
        return scene | {"grid": 75, "gridDistance": 10, "img": source, "shiftX": 5}
    scene["grid"] = {"type": 1, "size": 75, "distance": 10, "units": "ft"}
    if version < 14:
        return scene | {"background": {"src": source, "offsetX": 5, "offsetY": 0}}
    return scene | {"levels": [{"background": {"src": source}}], "shiftX": 5}


def one_page():
    """A hall with a door to a rotunda on its right, and a secret passage below."""
    rects = [(-3, -1, 3, 3), (0, 0, 1, 1), (1, -1, 3, 3), (-2, 2, 1, 3)]
    return {
        "title": "Crypt",
        "rects": [
            dict(zip("xywh", each, strict=True)) | {"rotunda": each[0] == 1} for each in rects
        ],
        "doors": [
            {"x": 0, "y": 0, "dir": {"x": 1, "y": 0}, "type": 1},
            {"x": -2, "y": 2, "dir": {"x": 0, "y": 1}, "type": 6},
        ],
        "notes": [{"text": "A *cursed* [[idol]] %%", "ref": "1", "pos": {"x": -1.5, "y": 0.5}}],
        "columns": points((2.5, 0.5)),
        "water": points((-3, -1)),
    }


def donjon():
    bits = {"room": 2, "corridor": 4, "door": 8, "locked": 16}
    return {
        "cell_bit": bits,
        "cells": [[0] * 6, [0, 2, 2, 20, 4, 0], [0, 2, 2, 0, 0, 0], [0] * 6],
        "settings": {"name": "Keep", "bleed": 1},
        "rooms": [
            None,
            {
                "id": 1,
                "north": 0,
                "south": 1,
                "west": 0,
                "east": 1,
                "contents": {"summary": "Orcs"},
            },
        ],
        "wandering_monsters": {"1": "2 x Orc", "2": "1 x Rat"},
    }


def small_universal():
    return universal(
        2,
        2,
        line_of_sight=[points((0, 0), (1, 1))],
        portals=[{"bounds": points((1, 1), (2, 1))}],
        lights=[{"position": points((1, 1))[0], "range": 1}],
    )


def gridded(rng, size, cell, x, y, style):
    """Blotchy ground with walls on it, as a JPEG."""
    coarse = rng.uniform(70, 190, (size[1] // 40 + 2, size[0] // 40 + 2))
    grey = np.kron(coarse, np.ones((40, 40)))[: size[1] + 7, : size[0] + 13][7:, 13:]
    for axis in (0, 1):
        grey = sum(np.roll(grey, shift, axis) for shift in range(0, 40, 2)) / 20
    grey += rng.normal(0, 5, grey.shape)
    for left, top in rng.integers(0, min(size) - 100, (6, 2)):
        grey[top : top + 7, left : left + 300] = grey[top : top + 200, left : left + 7] = 25
    across, down = np.arange(size[0]) + 0.5, (np.arange(size[1]) + 0.5)[:, None]
    for place, start, along in ((across, x, down), (down, y, across)) if style else ():
        cover = np.clip(1.2 - np.abs((place - start + cell / 2) % cell - cell / 2), 0, 1)
        broken = {"dashed": along % 14 < 7, "dotted": along % 5 < 2}.get(style, 1)
        grey += cover * broken * (35 if style == "light" else -35)
    return encode(np.dstack([grey.clip(0, 255).astype(np.uint8)] * 3), ".jpg")
