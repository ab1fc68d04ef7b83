"""Labels in a crowd: none covers another or a token, and the acting one's name is whole."""

from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QPainterPath

from tests.helpers import at
from ui.kit import theme
from ui.render.shown_tokens import ShownTokens
from ui.render.token_sprite import Sizing
from vtt.drawables.values import CharacterView, TokenView

LONG = "Dara Thistledown of the Nine Silver Lanterns"
ROOM = (-200, -200, 1100, 1000)


def token(number, cell, name, **look):
    return TokenView(number, at(*cell), 1, CharacterView(name, "enemy", **look))


def drawn(pieces, zoom):
    """Gives the tokens, and the place of each label that shows."""
    items = ShownTokens()
    items.resize(Sizing(100, zoom, name_size=21), ROOM)
    items.put(pieces)
    labels = {piece.id: items.label_of(piece.id) for piece in pieces}
    return items, {
        key: QRectF(QPointF(*label[1][:2]), QPointF(*label[1][2:]))
        for key, label in labels.items()
        if label
    }


@pytest.mark.parametrize("zoom", [0.28, 0.6, 1.3])
@pytest.mark.parametrize("across", [6, 7, 9])
def test_no_two_labels_overlap_with_30_tokens_in_a_crowd(themed, zoom, across):
    rng = Random(across)
    cells = rng.sample(list(product(range(across), range(across - 1))), 30)
    pieces = [token(n, cell, rng.choice(["Bo", "Goblin", LONG])) for n, cell in enumerate(cells)]
    middle = min(pieces, key=lambda piece: abs(piece.at[0] - 300) + abs(piece.at[1] - 250))
    pieces[middle.id] = replace(middle, acting=True, look=CharacterView(LONG, "party"))
    items, labels = drawn(pieces, zoom)
    assert len(labels) > 4
    assert not any(a.intersects(b) for a, b in combinations(labels.values(), 2))
    for piece in pieces:
        disc, (x, y) = QPainterPath(), piece.at
        disc.addEllipse(QRectF((x - 47) * zoom, (y - 47) * zoom, 94 * zoom, 94 * zoom))
        assert not any(map(disc.intersects, labels.values()))
    look, plate = items.label_of(middle.id)[0], labels[middle.id]
    metrics = QFontMetrics(theme.font(look.size, True))
    lines = plate.height() // metrics.height()
    assert look.text == LONG and plate.width() * lines >= metrics.horizontalAdvance(LONG)


def test_a_props_label_is_the_first_to_go(themed):
    """Two stand in the wall of a hole that has room for one name."""
    wall = [cell for cell in product(range(5), repeat=2) if cell not in ((2, 2), (1, 2), (3, 2))]
    crowd = [token(n + 10, cell, LONG) for n, cell in enumerate(wall)]
    chest = token(1, (1, 2), "Box", out=True, icon="shape")
    assert 1 in drawn([*crowd, chest, token(2, (3, 2), LONG)], 0.6)[1]
    labels = drawn([*crowd, chest, token(2, (3, 2), "Imp")], 0.6)[1]
    assert 2 in labels and 1 not in labels


def test_a_number_shows_only_while_there_are_several(themed):
    items, _ = drawn([token(1, (1, 1), "Ogre 1")], 1)
    assert items.label_of(1)[0].text == "Ogre"
    items.put([token(2, (5, 5), "Ogre 2")])
    assert items.label_of(1)[0].text == "Ogre 1"
