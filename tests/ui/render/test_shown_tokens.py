"""Tokens that are kept in step, and repainted in parts, against ones drawn from nothing."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter, QPixmap, QRegion, QTransform

from tests.helpers import at
from ui.render.kept_pixmaps import kept
from ui.render.label_places import GAP, LabelPlaces, Wanted, grown, places_for
from ui.render.shown_tokens import ShownTokens
from ui.render.token_sprite import Sizing
from vtt.drawables.values import AuraView, CharacterView, TokenDecor, TokenView

ROOM = 0, 0, 500, 400
NAMES = "Bo", "Ogre 1", "Ogre 2", "Imp 1", "Dara Thistledown of the Nine Silver Lanterns"


def meet(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def placed_in_turn(tokens):
    """Each label, in order of rank, is tried against all that is on the screen."""
    taken = [grown((*each.at, *each.at), each.reach) for each in tokens.values()]
    places = dict.fromkeys(tokens)
    for key, wanted in sorted(tokens.items(), key=lambda item: item[1].rank):
        for box in places_for(wanted, ROOM) if wanted.width else ():
            if not any(meet(box, other) for other in taken):
                places[key] = box
                taken.append(grown(box, GAP))
                break
    return places


@pytest.mark.parametrize("seed", range(3))
def test_labels_placed_a_few_at_a_time_lie_as_if_all_were_placed_in_turn(seed):
    rng = Random(seed)
    places, tokens, told = LabelPlaces(48, ROOM), {}, {}
    for _ in range(80):
        touched = rng.sample(range(70), rng.choice([1, 1, 2, 12]))
        for key in touched:
            told.pop(key, None)
            if key in tokens and rng.random() < 0.2:
                del tokens[key]
                places.remove(key)
                continue
            needed = rng.random() < 0.05
            spot = rng.randrange(16) * 34, rng.randrange(12) * 34
            rank = key + (0 if needed else rng.choice([100, 200]))
            width = rng.choice([30, 60, 140, 60 * needed])
            tokens[key] = Wanted(spot, rng.choice([17, 17, 34]), rank, width, 16, needed)
            places.put(key, tokens[key])
        changed = places.settle()
        truth = placed_in_turn(tokens)
        assert {key for key in told if told[key] != truth[key]} <= set(changed)
        for key in {*told, *rng.sample(sorted(tokens), min(len(tokens), 2))}:
            told[key] = places.place_of(key)
            assert told[key] == truth[key]


class Screen:
    """Paints only what it is told has changed, as a window does."""

    def __init__(self):
        self.image = QImage(480, 360, QImage.Format.Format_RGB32)
        self.stale = QRegion(self.image.rect())
        self.to_screen = QTransform()
        self.tokens = ShownTokens(self.spoil)

    def spoil(self, part):
        whole = self.image.rect()
        self.stale += self.to_screen.mapRect(part).toAlignedRect() & whole if part else whole

    def look(self, zoom, clear):
        self.to_screen = QTransform(zoom, 0, 0, zoom, -40, -25)
        self.tokens.resize(Sizing(100, zoom), clear)

    def painted(self):
        with QPainter(self.image) as painter:
            painter.setClipRegion(self.stale)
            painter.fillRect(self.image.rect(), "gray")
            self.tokens.paint(painter, self.stale, self.to_screen)
        self.stale = QRegion()
        return np.frombuffer(self.image.constBits(), np.uint32)


def any_piece(rng, key):
    health = rng.choice([None, 0.4, 1])
    look = CharacterView(rng.choice(NAMES), "enemy", health=health, out=rng.random() < 0.3)
    trim = TokenDecor(aura=AuraView(1, "#ff0000") if rng.random() < 0.05 else None)
    cell = rng.randrange(9), rng.randrange(7)
    return TokenView(key, at(*cell), rng.choice([1, 1, 1, 2]), look, rng.random() < 0.06, trim=trim)


@pytest.mark.parametrize("seed", range(3))
def test_a_screen_that_repaints_only_what_changes_is_as_one_drawn_afresh(themed, seed):
    rng = Random(seed)
    screen = Screen()
    history = [{key: any_piece(rng, key) for key in range(4 + 13 * seed)}]
    zoom, clear, selected, unfaded, preview = 0.5, (0, 0, 900, 700), [], None, ({}, True)
    for _ in range(60):
        pieces = dict(history[-1])
        some = rng.sample(sorted(pieces), min(len(pieces), rng.choice([1, 1, 3, 10])))
        match rng.choice("mmmmnnguusspzcf"):
            case "m":
                pieces |= {key: replace(pieces[key], at=any_piece(rng, key).at) for key in some}
            case "n":
                pieces |= {key: any_piece(rng, key) for key in rng.sample(range(40), 2)}
            case "g":
                pieces = {key: piece for key, piece in pieces.items() if key not in some[:1]}
            case "u":
                pieces = rng.choice(history)
            case "s":
                selected = some
            case "p":
                preview = {key: any_piece(rng, key).at for key in some[1:]}, rng.random() < 0.5
            case "z":
                zoom = rng.choice([0.15, 0.37, 0.5, 0.8])
            case "c":
                clear = rng.uniform(0, 300), rng.uniform(0, 300), 900, 700
            case "f":
                unfaded = None if unfaded else some
        history.append(pieces)
        afresh = Screen()
        for each in (screen, afresh):
            each.look(zoom, clear)
            each.tokens.show_only(pieces.values())
            each.tokens.select(selected)
            each.tokens.preview(*preview)
            each.tokens.fade_all_but(unfaded)
        strays = np.count_nonzero(screen.painted() != afresh.painted())
        assert strays <= 3  # Qt may round a slanting line the other way where it is clipped


def test_a_scene_that_is_come_back_to_is_as_one_drawn_afresh(themed):
    rng = Random(0)
    screen = Screen()
    scenes = [{key: any_piece(rng, key) for key in range(first, first + 14)} for first in (0, 50)]
    for visit in range(24):
        pieces = scenes[visit % 2]
        changed, gone, selected, dragged = rng.sample(sorted(pieces), 4)
        pieces[changed] = any_piece(rng, changed)
        clear = rng.uniform(0, 300), rng.uniform(0, 300), 900, 700
        preview = {dragged: any_piece(rng, dragged).at}
        afresh = Screen()
        for each in (screen, afresh):
            each.look(0.5 if visit % 4 else 0.37, clear)
            each.tokens.show_only(piece for piece in pieces.values() if piece.id != gone)
            each.tokens.select([selected])
            each.tokens.preview(preview)
        assert np.array_equal(screen.painted(), afresh.painted())


def test_kept_pixmaps_stay_within_their_memory(themed):
    drawn = []

    @kept(megabytes=1)
    def draw(name):
        drawn.append(name)
        return QPixmap(320, 320)  # there is room for two

    for name in "abacab":
        draw(name)
    assert drawn == list("abcb")
