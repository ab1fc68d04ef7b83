"""All the tokens of a window at one sizing, with their labels' places."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter

from ui.render.label_places import LabelPlaces, around
from ui.render.token_sprite import Sizing, Standing, TokenSprite
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box
from vtt.text.names import lone_names

_LEAST_BAND = 48  # pixels


class TokenLayout:
    """Makes each token's sprite, and after a change only those that it alters.

    Each method that changes it returns the boxes of the scene that are out of date.
    """

    def __init__(self, sizing: Sizing, clear: Box) -> None:
        """The acting one's name stays in `clear`, which is a part of the scene."""
        self.sprites: dict[int, TokenSprite] = {}
        self.sizing = sizing
        band = max(_LEAST_BAND, sizing.cell * sizing.zoom)
        self.places = LabelPlaces(band, self._on_screen(clear))
        self._standers = Counter[tuple[float, float]]()  # by cell
        self._fallen: dict[int, TokenView] = {}
        self._lone: dict[str, str] = {}

    def change(
        self, changed: Mapping[int, TokenView | None], selected: Collection[int]
    ) -> list[Box]:
        """Take in new pieces by id, or None for those that have gone."""
        due = {key: piece for key, piece in changed.items() if piece}
        spoiled = []
        is_renamed = False
        for key, piece in changed.items():
            before = self.sprites.get(key)
            if before:
                self._count(before.piece, -1)
            if piece:
                self._count(piece, 1)
            elif before:
                spoiled.append(self.sprites.pop(key).bounds)
                self.places.remove(key)
            is_renamed |= not (before and piece and before.piece.look.name == piece.look.name)
        others = self._fallen
        if is_renamed:
            everyone = {key: each.piece for key, each in self.sprites.items()} | due
            lone = lone_names(each.look.name for each in everyone.values())
            if lone != self._lone:
                self._lone = lone
                others = everyone
        for key, piece in (others | due).items():
            standing = self._standing(piece, key in selected)
            sprite = self.sprites.get(key)
            if sprite and key not in due and sprite.standing == standing:
                continue
            if sprite:
                spoiled.append(sprite.bounds)
            if not (sprite and sprite.standing == standing and sprite.follow(piece)):
                sprite = self.sprites[key] = TokenSprite(piece, standing, self.sizing)
            self.places.put(key, sprite.wanted)
            spoiled.append(sprite.bounds)
        return spoiled + self._settle()

    def suits(self, pieces: Mapping[int, TokenView], sizing: Sizing) -> bool:
        """Return whether it is of that sizing, and has most of these tokens."""
        return sizing == self.sizing and 2 * len(pieces.keys() & self.sprites.keys()) > len(pieces)

    def catch_up(self, pieces: Mapping[int, TokenView], selected: Collection[int]) -> None:
        """Come to hold just these pieces, each where it stands, whatever was held before."""
        changed: dict[int, TokenView | None] = dict(pieces)
        for key, sprite in self.sprites.items():
            sprite.show_at(sprite.piece.at)
            piece = changed.setdefault(key, None)
            if sprite.piece == piece and sprite.standing.selected == (key in selected):
                del changed[key]
        self.change(changed, selected)

    def keep_clear(self, clear: Box) -> list[Box]:
        self.places.room = self._on_screen(clear)
        return self._settle()

    def show_at(self, key: int, at: Point | None) -> list[Box]:
        """Have a token painted somewhere else, or with None where it stands."""
        sprite = self.sprites.get(key)
        if sprite is None or sprite.at == (at or sprite.piece.at):
            return []
        before = sprite.bounds
        sprite.show_at(at or sprite.piece.at)
        return [before, sprite.bounds]

    def meeting(self, boxes: Sequence[Box]) -> list[TokenSprite]:
        """Return the sprites that may paint in some boxes of the scene, the lowest first."""
        if not boxes:
            return []
        found = _meeting(self.sprites.values(), around(boxes))
        if len(boxes) > 1:
            found = list({sprite for box in boxes for sprite in _meeting(found, box)})
        return sorted(found, key=attrgetter("depth"))

    def _settle(self) -> list[Box]:
        moved = self.places.settle()
        far = [
            key for key, place in self.places.needed.items() if self.sprites[key].reach_to(place)
        ]
        return [self.sprites[key].bounds for key in (*moved, *far)]

    def _count(self, piece: TokenView, step: int) -> None:
        """Count a token in, or out, among the standing or the fallen."""
        if not piece.look.out:
            cell = self._cell_of(piece)
            self._standers[cell] += step
            if not self._standers[cell]:
                del self._standers[cell]
        elif step > 0:
            self._fallen[piece.id] = piece
        else:
            del self._fallen[piece.id]

    def _standing(self, piece: TokenView, selected: bool) -> Standing:
        name = piece.look.name
        beneath = piece.look.out and self._standers[self._cell_of(piece)] > 0
        return Standing(self._lone.get(name, name), selected, beneath)

    def _cell_of(self, piece: TokenView) -> tuple[float, float]:
        return piece.at[0] // self.sizing.cell, piece.at[1] // self.sizing.cell

    def _on_screen(self, box: Box) -> Box:
        left, top, right, bottom = (edge * self.sizing.zoom for edge in box)
        return left, top, right, bottom


def _meeting(sprites: Iterable[TokenSprite], box: Box) -> list[TokenSprite]:
    left, top, right, bottom = box
    return [
        sprite
        for sprite in sprites
        if (its := sprite.bounds)[0] < right and left < its[2]
        if its[1] < bottom and top < its[3]
    ]
