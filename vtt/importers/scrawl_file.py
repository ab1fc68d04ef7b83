"""Reads what is drawn in a Dungeon Scrawl file, in cells from the drawing's own origin.

Today's files are a zip with a tree of nodes in JSON. Those of its first version are bare JSON.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
import numpy as np

from rules.errors import Refusal
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats
from vtt.importers.archives import is_archive, names_in, read_entry
from vtt.importers.draft import Finite, validated

MOST_BYTES = 100_000_000  # unpacked
MOST_POINTS = 1_000_000
_ENTRY = "map"
_WHOSE = "a Dungeon Scrawl map’s"
_LIQUID = re.compile(r"\b(water|river|stream|pool|pond|lake|sea|lava)s?\b", re.IGNORECASE)
_USUAL_CELL = 36

_Line = list[tuple[Finite, Finite]]
_Cell = Annotated[float, msgspec.Meta(ge=1, le=10_000)]


@dataclass
class Layer:
    """Floor, with the walls that are drawn on it."""

    polygons: list[list[Floats]]  # each is its outline and then its holes
    lines: list[Floats]
    walled: bool = True  # its outlines and lines are walls
    filled: bool = True
    water: bool = False  # the floor under it shows through


@dataclass(frozen=True)
class Door:
    """A door's symbol."""

    points: Floats
    secret: bool


@dataclass(frozen=True)
class Stamp:
    """An image that is placed on the map, such as a table."""

    name: str
    source: str  # a data address
    matrix: Floats  # from the unit square

    @property
    def middle(self) -> Point:
        x, y, _ = (self.matrix @ (0.5, 0.5, 1)).tolist()
        return x, y

    @property
    def corners(self) -> Floats:
        return np.asarray([(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)] @ self.matrix[:2].T)


@dataclass
class Scrawl:
    """All that shows on one page, each kind from the bottom up."""

    layers: list[Layer] = field(default_factory=list)
    doors: list[Door] = field(default_factory=list)
    stairs: list[Floats] = field(default_factory=list)
    stamps: list[Stamp] = field(default_factory=list)
    labels: list[tuple[str, Point]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by noun
    square: bool = True  # its grid
    isometric: bool = False
    first_version: bool = False


class _Geometry(msgspec.Struct):
    polygons: list[list[_Line]] = []
    polylines: list[_Line] = []


class _Grid(msgspec.Struct, rename="camel"):
    cell_diameter: _Cell = _USUAL_CELL
    type: str = "square"


class _Colour(msgspec.Struct):
    alpha: Finite = 1


class _Paint(msgspec.Struct):
    visible: bool = True
    colour: _Colour = msgspec.field(default_factory=_Colour)


class _TextStyle(msgspec.Struct, rename="camel"):
    font_size: Finite = 32


class _Node(msgspec.Struct, rename="camel"):
    type: str
    name: str | None = None
    visible: bool = True
    alpha: Finite = 1
    children: list[str] = []
    transform: tuple[Finite, Finite, Finite, Finite, Finite, Finite] = (1, 0, 0, 1, 0, 0)
    selected_page: str | None = None
    page_transform: Any = None
    grid: Any = None
    geometry_id: str | None = None
    asset_id: str | None = None
    content: str = ""
    style: Any = None
    mask: bool = False
    stroke: Any = None
    fill: Any = None


class _Document(msgspec.Struct, rename="camel"):
    nodes: dict[str, _Node]
    document_node_id: str = "document"


class _State(msgspec.Struct):
    document: _Document


class _Image(msgspec.Struct):
    name: str = ""
    scale: tuple[Finite, Finite] = (1, 1)
    dimensions: tuple[Finite, Finite] = (_USUAL_CELL, _USUAL_CELL)


class _Asset(msgspec.Struct):
    asset: _Image
    data: str | None = None


class _Data(msgspec.Struct):
    geometry: dict[str, _Geometry]
    assets: dict[str, _Asset] = {}


class _File(msgspec.Struct):
    state: _State
    data: _Data


class _FirstShape(msgspec.Struct, rename="camel"):
    shape_memory: list[Any]  # its undo history
    current_shape_index: Annotated[int, msgspec.Meta(ge=0)] = 0


class _FirstLayer(msgspec.Struct):
    name: str = ""
    type: int = 1  # 0 is the background
    visible: bool = True
    opacity: Finite = 1
    shape: _FirstShape | None = None


class _FirstConfig(msgspec.Struct, rename="camel"):
    grid_cell_size: _Cell = _USUAL_CELL


class _FirstFile(msgspec.Struct):
    config: _FirstConfig
    layers: list[_FirstLayer]


def is_scrawl_json(document: Any) -> bool:
    """Return whether parsed JSON is Dungeon Scrawl's: its first version, or a zip's content."""
    match document:
        case {"layerController": _} | {"state": {"document": _}, "data": _}:
            return True
    return False


def is_scrawl_archive(data: bytes) -> bool:
    """Return whether a file is a zip of Dungeon Scrawl's, even a damaged one."""
    if not is_archive(data):
        return False
    try:
        return _ENTRY in names_in(data)
    except Refusal:
        return data[26:28] == b"\3\0" and data[30:33] == _ENTRY.encode()  # its first entry's name


def read_scrawl(data: bytes) -> Scrawl:
    """Return the drawing in a file, or refuse it and say why."""
    if is_archive(data):
        data = read_entry(data, _ENTRY, MOST_BYTES)
    if len(data) > MOST_BYTES:
        raise Refusal(f"it is over {MOST_BYTES // 10**6} MB")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise Refusal("the Dungeon Scrawl map in it is damaged or cut short") from None
    if isinstance(document, dict) and "layerController" in document:
        return _read_first_version(validated(document["layerController"], _FirstFile, _WHOSE))
    return _PageReader(validated(document, _File, _WHOSE)).scrawl


def _read_first_version(file: _FirstFile) -> Scrawl:
    scrawl = Scrawl(first_version=True)
    placer = _Placer()
    matrix = np.diag([1 / file.config.grid_cell_size] * 2 + [1])
    for layer in file.layers:
        if layer.shape is None:
            scrawl.left_out["layer of images or text"] += 1 if layer.type else 0
        elif not layer.visible:
            scrawl.left_out["hidden layer"] += 1
        elif layer.shape.current_shape_index >= len(layer.shape.shape_memory):
            raise Refusal("one of its layers is damaged")
        else:
            shape = layer.shape.shape_memory[layer.shape.current_shape_index]
            polygons = placer.polygons(validated(shape, list[list[_Line]], _WHOSE), matrix)
            water = layer.opacity < 1 or bool(_LIQUID.search(layer.name))
            scrawl.layers.append(Layer(polygons, [], water=water))
    return scrawl


class _Placer:
    """Puts lines into cells, and counts their points against the limit."""

    def __init__(self) -> None:
        self._points = 0

    def lines(self, lines: list[_Line], matrix: Floats) -> list[Floats]:
        self._points += sum(map(len, lines))
        if self._points > MOST_POINTS:
            raise Refusal(f"it has over {MOST_POINTS:,} points")
        return [np.array(line) @ matrix[:2, :2].T + matrix[:2, 2] for line in lines if line[1:]]

    def polygons(self, polygons: list[list[_Line]], matrix: Floats) -> list[list[Floats]]:
        """Return polygons with each ring closed, as the file does not always have it."""
        closed = ([[*ring, ring[0]] for ring in rings if ring[2:]] for rings in polygons)
        return [self.lines(rings, matrix) for rings in closed if rings]


class _PageReader:
    """Walks the nodes of the page that was open when the file was saved."""

    def __init__(self, file: _File) -> None:
        self.scrawl = Scrawl()
        self._nodes = file.state.document.nodes
        self._data = file.data
        self._placer = _Placer()
        pages = {key: node for key, node in self._nodes.items() if node.type == "PAGE"}
        if not pages:
            raise Refusal("it has no page")
        root = self._nodes.get(file.state.document.document_node_id)
        selected = root.selected_page if root else None
        key = selected if selected in pages else next(iter(pages))
        grid = validated(pages[key].grid or {}, _Grid, _WHOSE)
        self.scrawl.square = grid.type == "square"
        self.scrawl.isometric = pages[key].page_transform == "iso"
        self.scrawl.left_out["other page"] = len(pages) - 1
        self._walk(key, np.diag([1 / grid.cell_diameter] * 2 + [1]))

    def _walk(self, page: str, matrix: Floats) -> None:
        waiting: list[tuple[str, Floats, _Node | None]] = [(page, matrix, None)]
        seen = set()
        while waiting:
            key, matrix, parent = waiting.pop()
            if key in seen or key not in self._nodes:
                raise Refusal("its list of layers is damaged")
            seen.add(key)
            node = self._nodes[key]
            if not node.visible:
                is_layer = node.type in ("TEMPLATE", "GEOMETRY", "FOLDER", "IMAGES")
                self.scrawl.left_out["hidden layer" if is_layer else "hidden object"] += 1
                continue
            a, b, c, d, e, f = node.transform
            matrix = matrix @ np.array([[a, c, e], [b, d, f], [0, 0, 1]])
            if not abs(matrix).max() < 1e9:
                raise Refusal("something in it is impossibly large")
            if node.type == "GEOMETRY":  # its children are only its style
                self._read_geometry(node, parent or node, matrix)
            else:
                self._read_object(node, matrix)
                waiting += ((child, matrix, node) for child in reversed(node.children))

    def _read_object(self, node: _Node, matrix: Floats) -> None:
        if node.type == "TEXT" and node.content.strip():
            size = validated(node.style or {}, _TextStyle, _WHOSE).font_size
            x, y, _ = (matrix @ (0.3 * size, 0.6 * size, 1)).tolist()  # its first letter's middle
            self.scrawl.labels.append((node.content.strip(), (x, y)))
        elif node.type == "ASSET" and self.scrawl.isometric:  # it is drawn from the side
            self.scrawl.left_out["isometric image"] += 1
        elif node.type == "ASSET":
            asset = self._data.assets.get(node.asset_id or "", _Asset(_Image()))
            size = np.multiply(asset.asset.dimensions, asset.asset.scale).tolist()
            name = re.sub(r"( copy \d+)+$", "", node.name or asset.asset.name)
            self.scrawl.stamps.append(Stamp(name, asset.data or "", matrix @ np.diag([*size, 1])))
        elif node.type == "LIGHT":
            self.scrawl.left_out["light"] += 1

    def _read_geometry(self, node: _Node, parent: _Node, matrix: Floats) -> None:
        # A layer on which nothing was ever drawn has no entry.
        geometry = self._data.geometry.get(node.geometry_id or "", _Geometry())
        polygons = self._placer.polygons(geometry.polygons, matrix)
        lines = self._placer.lines(geometry.polylines, matrix)
        strokes = [*(ring for rings in polygons for ring in rings), *lines]
        names = f"{parent.name or ''} {node.name or ''}".lower()
        if not strokes:
            return
        if (node.name or "").lower().endswith("door geometry"):
            self.scrawl.doors.append(Door(np.vstack(strokes), is_secret(names)))
        elif node.name == "Stairs geometry" or parent.type == "DUNGEON_ASSET":
            self.scrawl.stairs += strokes
        else:
            layer = Layer(polygons, lines)
            layer.water = min(parent.alpha, node.alpha) < 1 or bool(_LIQUID.search(names))
            self._read_style(node, layer)
            self.scrawl.layers.append(layer)

    def _read_style(self, node: _Node, layer: Layer) -> None:
        """Find out whether a layer's walls and floor are switched on."""
        children = (self._nodes[key] for key in node.children if key in self._nodes)
        styles = [each for each in children if each.type == "MULTIPOLYGON" and not each.mask]
        if styles:
            layer.walled = any(each.visible and _shows(each.stroke) for each in styles)
            layer.filled = any(each.visible and _shows(each.fill) for each in styles)


def _shows(paint: Any) -> bool:
    read = validated(paint or {}, _Paint, _WHOSE)
    return read.visible and read.colour.alpha > 0


def is_secret(name: str) -> bool:
    """Return whether the name of a door says that it is secret."""
    return bool(re.search("secret|hidden|concealed", name, re.IGNORECASE))
