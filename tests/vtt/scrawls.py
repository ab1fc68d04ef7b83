"""Writes Dungeon Scrawl files. Places are given in cells."""

import base64
import io
import json
import zipfile

from tests.helpers import picture

CELL = 36


def ring(left, top, right, bottom):
    return scaled((left, top), (right, top), (right, bottom), (left, bottom), (left, top))


def scaled(*points):
    return [[x * CELL, y * CELL] for x, y in points]


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("map", content)
    return file.getvalue()


class Scrawl:
    """One page, to which layers, doors, labels and images are added from the bottom up."""

    def __init__(self, **grid):
        self.nodes = {
            "document": {"type": "DOCUMENT", "selectedPage": "page", "children": ["page"]},
            "page": {"type": "PAGE", "children": [], "grid": {"cellDiameter": CELL, **grid}},
        }
        self.geometry = {}
        self.assets = {}

    def node(self, kind, parent="page", **more):
        key = f"node {len(self.nodes)}"
        self.nodes[key] = {"type": kind, "children": [], **more}
        self.nodes[parent]["children"].append(key)
        return key

    def shape(self, parent, polygons, polylines, **more):
        key = self.node("GEOMETRY", parent, geometryId=parent, **more)
        self.geometry[parent] = {"polygons": polygons, "polylines": list(polylines)}
        return key

    def layer(self, *polygons, lines=(), **more):
        self.shape(self.node("TEMPLATE", **more), list(polygons), lines)
        return self

    def door(self, x, y, name="Door"):
        """An upright door of one cell, from this point down: a leaf between two strokes."""
        parent = self.node("DUNGEON_ASSET", name=name, transform=[1, 0, 0, 1, x * CELL, y * CELL])
        leaf = [[4, 6], [4, 30], [-4, 30], [-4, 6]]
        self.shape(parent, [[leaf]], [[[0, 0], [0, 6]], [[0, 30], [0, 36]]], name="Door geometry")
        return self

    def label(self, text, x, y):
        """A text whose first letter has its middle at this point."""
        self.node("TEXT", content=text, transform=[1, 0, 0, 1, x * CELL - 9.6, y * CELL - 19.2])
        return self

    def image(self, name, x, y, data=None):
        """A red image that fills a cell."""
        source = base64.b64encode(data or picture(CELL, CELL, (255, 0, 0))).decode()
        self.assets[name] = {"asset": {"name": name}, "data": f"data:image/png;base64,{source}"}
        self.node("ASSET", assetId=name, transform=[1, 0, 0, 1, x * CELL, y * CELL])
        return self

    def document(self):
        return {
            "state": {"document": {"documentNodeId": "document", "nodes": self.nodes}},
            "data": {"geometry": self.geometry, "assets": self.assets},
        }

    def data(self):
        return zipped(json.dumps(self.document()))


def two_rooms():
    """Rooms of 4 by 3 and 2 by 3 cells, which share the wall at x = 4."""
    return Scrawl().layer([ring(0, 0, 4, 3)], [ring(4, 0, 6, 3)])
