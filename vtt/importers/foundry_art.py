"""The one picture of a Foundry scene's floor: its background, with its tiles laid over that."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rules.errors import Cancelled, Refusal
from vtt.geometry.grid import Point
from vtt.importers.draft import NO_PICTURE, Draft
from vtt.importers.foundry_collage import WHITE, Collage, Piece, Rgb, with_alpha
from vtt.importers.foundry_floors import Floor, height_of
from vtt.importers.foundry_format import FoundryTile, Texture
from vtt.importers.foundry_layout import Layout
from vtt.importers.foundry_light import hex_color
from vtt.importers.foundry_pictures import PictureFinder, name_in
from vtt.importers.foundry_video import MOST_CUTOUTS, art_of, fills, is_opaque_video, pose_of
from vtt.importers.moving_maps import has_video_start, read_map_picture
from vtt.importers.reading import first_readable
from vtt.media.cutouts import Art
from vtt.media.moving_pictures import MovingPicture
from vtt.media.pictures import MAX_SIDE, Picture, Watch, reason_for, vips
from vtt.media.probing import Prober

MAX_TILES = 5000  # in a scene
MAX_PIXELS = 120_000_000  # of a picture that is put together from tiles
_FOUNDRYS_GREY = (153, 153, 153)
_KEPT_DECODED = 4  # pictures; a wood is one tree many times over
_HIDDEN = "being hidden from the players"
_OVERHEAD = "being a roof or overhead"
_OUTSIDE = "lying outside the picture"
_VIDEO = "being a video that is not the whole floor"
_LOST = "whose picture is missing or cannot be read"


class FloorArt:
    """Gives a draft its picture, the files that it used, and remarks on what is not in it."""

    def __init__(
        self,
        draft: Draft,
        floor: Floor,
        layout: Layout,
        finder: PictureFinder,
        prober: Prober | None,
        watch: Watch,
    ) -> None:
        self._draft = draft
        self._floor = floor
        self._layout = layout
        self._finder = finder
        self._prober = prober
        self._watch = watch
        self._left_out = Counter[str]()  # tiles, by the reason
        self._refusals: dict[Path, Refusal] = {}  # of files that were to be the floor
        self._tile_image = lru_cache(_KEPT_DECODED)(self._read_tile)

    def paint(self, tiles: Sequence[FoundryTile], twins: Sequence[Path], by_anchor: bool) -> None:
        """Put the picture together. `twins` stand in for a background that is missing.

        With `by_anchor`, as from version 14, a tile is placed by its anchor and not its corner.
        """
        draft = self._draft
        floor = self._floor
        for source in (floor.background, floor.foreground, *(tile.source for tile in tiles)):
            draft.used += self._finder.find(source)[:1]
        shown = self._shown(tiles)
        background, shown = self._video_tile(shown, by_anchor) or (None, shown)
        is_whole = background is not None
        background = background or self._read_background(twins)
        try:
            if self._can_move(background, shown, is_whole):
                draft.picture = background
                self._lay_cutouts(shown if is_whole else self._over_background(shown), by_anchor)
            else:
                draft.picture = self._compose(background, shown, by_anchor)
        except vips().Error as error:
            draft.picture = background
            draft.remarks.append(f"its tiles were left out: {reason_for(error)}")
        draft.used = list(dict.fromkeys(draft.used))
        if isinstance(draft.picture, MovingPicture):
            draft.remarks += draft.picture.remarks
        if draft.picture is None and not floor.background:
            draft.remarks.append(NO_PICTURE)
        for why, count in self._left_out.items():
            draft.remark_left_out({"tile": count}, why)
        draft.remark_left_out({"foreground picture": int(bool(floor.foreground))}, _OVERHEAD)

    def _read_background(self, twins: Sequence[Path]) -> Picture | None:
        source = self._floor.background
        named = self._finder.find(source)
        try:
            picture = first_readable([*named, *twins], self._read_floor)
        except Refusal as reason:
            self._draft.remarks.append(f"{reason}, so its floor is plain")
            return None
        if picture and picture.path:
            self._draft.used.append(picture.path)
            if named and picture.path != named[0]:
                why = f": {self._refusals[named[0]]}" if has_video_start(named[0]) else ""
                self._draft.remarks.append(
                    f"{picture.path.name} stands in for {named[0].name}{why}"
                )
        elif source:
            where = self._finder.where_sought
            self._draft.remarks.append(
                f"its picture, {name_in(source)}, was not found {where}, so its floor is plain"
            )
        return picture

    def _read_floor(self, path: Path) -> Picture:
        try:
            return read_map_picture(path, self._prober, self._watch)
        except Refusal as reason:
            self._refusals[path] = reason
            raise

    def _video_tile(
        self, tiles: list[FoundryTile], by_anchor: bool
    ) -> tuple[Picture, list[FoundryTile]] | None:
        """Return the video of a tile that hides all of the floor, with the tiles above it."""
        size = self._draft.width, self._draft.height
        over = self._over_background(tiles) if self._floor.background else tiles
        for place, tile in reversed(list(enumerate(over))):
            files = self._finder.find(tile.source)[:1]
            piece = self._tile_piece(tile, size, by_anchor)
            if files and fills(piece, *size) and is_opaque_video(files[0]):
                try:
                    return replace(self._read_floor(files[0]), path=files[0]), over[place + 1 :]
                except Refusal as reason:
                    self._draft.remarks.append(
                        f"its video {files[0].name} cannot be played: {reason}"
                    )
        return None

    def _can_move(
        self, background: Picture | None, tiles: Sequence[FoundryTile], is_whole: bool
    ) -> bool:
        """Return whether the floor is a video that can be shown as one. If not, remark on why."""
        if not isinstance(background, MovingPicture):
            return False
        draft = self._draft
        if not (is_whole or fills(self._background_piece(background), draft.width, draft.height)):
            why = "it is shifted, turned or tinted"
        elif len(tiles) > MOST_CUTOUTS:
            why = f"over {MOST_CUTOUTS} tiles lie on it"
        else:
            return True
        draft.remarks.append(f"its video came in as a still, since {why}")
        return False

    def _over_background(self, tiles: Sequence[FoundryTile]) -> list[FoundryTile]:
        return [each for each in tiles if self._height_of(each) >= self._floor.background_height]

    def _lay_cutouts(self, tiles: Sequence[FoundryTile], by_anchor: bool) -> None:
        """Give the draft each tile as a picture of its own, which lies over the video."""
        made: dict[tuple[str, Rgb, float], Art] = {}
        for number, tile in enumerate(tiles):
            if not self._watch(number / len(tiles)):
                raise Cancelled
            if placed := self._placed(tile, by_anchor):
                image, piece = placed
                look = tile.source, piece.tint, piece.opacity
                with suppress(Refusal):  # all of it is clear
                    if look not in made:
                        made[look] = art_of(Path(name_in(tile.source)).stem, image, piece)
                    self._draft.cutouts.append((made[look], pose_of(piece)))

    def _shown(self, tiles: Sequence[FoundryTile]) -> list[FoundryTile]:
        """Return the tiles that the players would see on the floor, the lowest first."""
        shown = []
        for tile in tiles:
            if not (tile.source and tile.width and tile.height) or tile.alpha == 0:
                continue  # it only marks a place for a module
            if tile.hidden:
                self._left_out[_HIDDEN] += 1
            elif self._floor.is_roofed_by(tile):
                self._left_out[_OVERHEAD] += 1
            else:
                shown.append(tile)
        return sorted(shown, key=lambda tile: (self._height_of(tile), tile.sort or tile.z or 0))

    def _height_of(self, tile: FoundryTile) -> float:
        height = height_of(tile)
        return self._floor.background_height if height is None else height

    def _compose(
        self, background: Picture | None, tiles: Sequence[FoundryTile], by_anchor: bool
    ) -> Picture | None:
        """Return the background itself if nothing is laid on it, and else a new picture."""
        draft = self._draft
        found = [tile for tile in tiles if self._finder.find(tile.source)]
        self._left_out[_LOST] += len(tiles) - len(found)
        whole = Piece((draft.width / 2, draft.height / 2), draft.width, draft.height)
        ground = self._background_piece(background) if background else whole
        if not found and ground == whole:
            return background

        scale = self._scale(background)
        collage = Collage(draft.width, draft.height, scale, _rgb(self._floor.color, _FOUNDRYS_GREY))
        under = sum(self._height_of(tile) < self._floor.background_height for tile in found)
        layers: list[FoundryTile | None] = [*found[:under], None, *found[under:]]
        laid = 0
        for number, tile in enumerate(layers):
            watch = _part_of(self._watch, number, len(layers))
            if tile is None:
                if background:
                    collage.lay(with_alpha(background), ground, watch)
            elif self._lay_tile(collage, tile, by_anchor, watch):
                laid += 1
        if not laid and ground == whole:
            return background
        if scale < 1:
            draft.remarks.append(f"its picture was put together at {scale:.0%} of its size")
        return collage.finish(self._watch)

    def _lay_tile(self, collage: Collage, tile: FoundryTile, by_anchor: bool, watch: Watch) -> bool:
        """Lay a tile, or count it as left out. Return whether it was laid."""
        placed = self._placed(tile, by_anchor)
        if placed:
            collage.lay(*placed, watch)
        return placed is not None

    def _placed(self, tile: FoundryTile, by_anchor: bool) -> tuple[Any, Piece] | None:
        """Return a tile's image and how it lies, or count it as left out."""
        image = self._tile_image(tile.source)
        if image is None:
            is_video = any(map(has_video_start, self._finder.find(tile.source)))
            self._left_out[_VIDEO if is_video else _LOST] += 1
            return None
        piece = self._tile_piece(tile, (image.width, image.height), by_anchor)
        if max(piece.extent) > 4 * MAX_SIDE:
            self._left_out[_LOST] += 1
        elif not piece.meets(self._draft.width, self._draft.height):
            self._left_out[_OUTSIDE] += 1
        else:
            return image, piece
        return None

    def _scale(self, background: Picture | None) -> float:
        """Return the new picture's pixels to one of the scene's: a finer background stays fine."""
        width = self._draft.width
        height = self._draft.height
        wanted = max(1, background.width / width) if background else 1
        return min(wanted, math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / max(width, height))

    def _read_tile(self, source: str) -> Any:
        """Return a tile's picture as a libvips image, or None if it cannot be read."""
        with suppress(Refusal, vips().Error):
            picture = first_readable(self._finder.find(source))
            if picture and picture.path:
                self._draft.used.append(picture.path)
                return with_alpha(picture)
        return None

    def _background_piece(self, picture: Picture) -> Piece:
        fitting = self._floor.fitting
        width = self._draft.width
        height = self._draft.height
        at = width / 2 + (fitting.offset_x or 0), height / 2 + (fitting.offset_y or 0)
        size = _fitted(fitting, (width, height), (picture.width, picture.height))
        piece = _anchored(fitting, at, size, fitting.rotation or 0)
        return replace(piece, tint=_rgb(self._floor.tint, WHITE))

    def _tile_piece(self, tile: FoundryTile, pixels: Point, by_anchor: bool) -> Piece:
        texture = tile.texture or Texture(tint=tile.tint)
        width = tile.width or 0
        height = tile.height or 0
        x, y = self._layout.place(tile.x, tile.y)
        if not by_anchor or texture.anchor_x is None:
            x += abs(width) / 2
            y += abs(height) / 2
        size = _fitted(texture, (width, height), pixels)
        piece = _anchored(texture, (x, y), size, tile.rotation or 0)
        opacity = 1 if tile.alpha is None else min(max(tile.alpha, 0), 1)
        return replace(piece, opacity=opacity, tint=_rgb(texture.tint, WHITE))


def _fitted(texture: Texture, frame: Point, pixels: Point) -> Point:
    """Return the size at which a picture of so many pixels is drawn in a frame."""
    across = frame[0] / pixels[0]
    down = frame[1] / pixels[1]
    even = {
        "contain": min(across, down),
        "cover": max(across, down),
        "width": across,
        "height": down,
    }
    width, height = frame
    if texture.fit in even:
        width, height = (each * even[texture.fit] for each in pixels)
    return width * _given(texture.scale_x, 1), height * _given(texture.scale_y, 1)


def _anchored(texture: Texture, at: Point, size: Point, degrees: float) -> Piece:
    """Return the piece of that size whose anchor lies at a point, turned about that."""
    width, height = size
    across = (0.5 - _given(texture.anchor_x, 0.5)) * width
    down = (0.5 - _given(texture.anchor_y, 0.5)) * height
    middle = complex(*at) + complex(across, down) * cmath.rect(1, math.radians(degrees))
    return Piece((middle.real, middle.imag), width, height, degrees)


def _given(value: float | None, otherwise: float) -> float:
    return otherwise if value is None else value


def _rgb(color: str | int | None, otherwise: Rgb) -> Rgb:
    if text := hex_color(color):
        red, green, blue = bytes.fromhex(text[1:])
        return red, green, blue
    return otherwise


def _part_of(watch: Watch, number: int, count: int) -> Watch:
    """Return the watch for one of so many equal parts of the work."""
    return lambda share: watch((number + share) / count)
