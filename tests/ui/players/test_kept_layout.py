"""A layout that has followed one view after another is as one made for the last alone."""

from dataclasses import replace
from random import Random

import msgspec
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from ui.players.layout import Layout
from vtt.drawables.players import Hero, PlayersView, PublicRoll, TurnOrderView, TurnRow
from vtt.drawables.presentation import PresentationSettings
from vtt.drawables.values import CharacterView

MARA = CharacterView("Mara", "party", health=1)
CHOICES = {
    "turns": [None, *(TurnOrderView(n, 0, (TurnRow(MARA, True, False, ()),)) for n in (1, 2))],
    "party": [(), *((Hero(MARA, left, (), False),) for left in ("9/9", "4/9"))],
    "roll": [None, PublicRoll(0, "Sword", ()), PublicRoll(0, "Bow", ("Mara hits",))],
    "ask": ["", "Mara, roll a d20"],
    "theme": ["plain", "modern"],
}


def painted(layout, size):
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        layout.paint(painter, image.rect())
    return image


def test_a_layout_that_has_followed_the_views_agrees_with_a_fresh_one(qapp):
    rng = Random(5)
    view = PlayersView()
    settings = PresentationSettings()
    size = QSize(640, 360)
    kept = Layout()
    for _ in range(80):
        what = rng.choice([*CHOICES, "side", "size"])
        if what == "side":
            side = {rng.choice(["roll", "turns"]): rng.choice(["bottom", "left", None])}
            settings = msgspec.structs.replace(settings, sides=settings.sides | side)
        elif what == "size":
            size = rng.choice([QSize(640, 360), QSize(480, 400)])
        else:
            view = replace(view, **{what: rng.choice(CHOICES[what])})
        before = painted(kept, size)
        changed = kept.arrange(view, settings, size)
        fresh = Layout()
        fresh.arrange(view, settings, size)
        assert (kept.places, kept.free(size)) == (fresh.places, fresh.free(size))
        assert painted(kept, size) == painted(fresh, size)
        assert changed or before == painted(fresh, size)
