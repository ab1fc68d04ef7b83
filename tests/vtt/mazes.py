"""Walls to look at, in cells, and shapely's answer to what can be seen among them."""

import math

import numpy as np
import shapely


def dungeon(count, rng, room=5):
    """Square rooms of one-cell walls, with a doorway in most sides."""
    side = math.ceil(math.sqrt(count / (2 * room - 1.5)))
    walls = []
    for across in range(side):
        for down in range(side):
            for dx, dy in ((1, 0), (0, 1)):
                doorway = rng.integers(room) if rng.random() < 0.75 else None
                for i in range(room):
                    x, y = across * room + i * dx, down * room + i * dy
                    walls += [(x, y, x + dx, y + dy)] * int(i != doorway)
    return np.array(walls[:count], float), side * room


def cave(count, rng):
    """Ragged rocks, which often overlap."""
    side = math.sqrt(count) * 1.2
    turns = np.linspace(0, 2 * math.pi, 25, endpoint=False)
    rocks = []
    for centre in rng.uniform(0, side, (count // 25, 2)):
        radii = rng.uniform(1, 2.2) * rng.uniform(0.8, 1.2, 25)
        ring = centre + np.stack([radii * np.cos(turns), radii * np.sin(turns)], axis=1)
        rocks.append(np.hstack([ring, np.roll(ring, -1, axis=0)]))
    return np.vstack(rocks), side


def pillars(count, rng):
    side = math.ceil(math.sqrt(count / 4))
    square = np.array([(0, 0, 1, 0), (1, 0, 1, 1), (1, 1, 0, 1), (0, 1, 0, 0)]) * 0.4
    places = [(x * 3, y * 3) for x in range(side) for y in range(side)]
    return np.vstack([square + np.tile(p + rng.uniform(0, 1, 2), 2) for p in places])[
        :count
    ], side * 3


def by_shadows(walls, origin, radius):
    """The square around the origin, less each wall's shadow."""
    ends = walls.reshape(-1, 2, 2) - origin
    ends = ends[np.abs(ends[:, 0, 0] * ends[:, 1, 1] - ends[:, 0, 1] * ends[:, 1, 0]) > 1e-12]
    rays = ends / np.linalg.norm(ends, axis=2, keepdims=True)
    middle = rays.sum(axis=1)
    middle /= np.linalg.norm(middle, axis=1, keepdims=True)
    far = 4 * max(radius, np.abs(ends).max(initial=0))
    corners = [ends[:, 0], ends[:, 1], rays[:, 1] * far, middle * far, rays[:, 0] * far]
    shadows = shapely.union_all(shapely.polygons(np.stack(corners, axis=1) + origin))
    x, y = origin
    return shapely.box(x - radius, y - radius, x + radius, y + radius).difference(shadows)
