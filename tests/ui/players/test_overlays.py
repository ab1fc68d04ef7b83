"""The overlays, handouts and cross-fades, drawn from views that are made by hand."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QObject, QRect, QSize
from PySide6.QtGui import QColor, QFontInfo

from ui.players import handouts
from ui.players.layout import Layout
from ui.players.plates import Room
from ui.players.roll_card import draw_roll
from ui.players.screen import PlayersScreen
from ui.render.map_pictures import MapArt
from ui.render.themes import THEMES
from vtt.drawables.fog import FogMask
from vtt.drawables.players import (
    Exhibit,
    Hero,
    PlayersView,
    PublicRoll,
    StageView,
    TurnOrderView,
    TurnRow,
)
from vtt.drawables.presentation import SIDES, PresentationSettings
from vtt.drawables.values import Badge, CharacterView, MapBase, TokenView
from vtt.geometry.grid import Grid

pytestmark = pytest.mark.usefixtures("themed")

LONG_NOTE = "\n\n".join(f"Line {number} of a letter that goes on and on." for number in range(30))
KEEPER = TokenView(1, (960, 600), 3, CharacterView("Keeper", "neutral"))
INN = PlayersView(
    MapBase(1920, 1080, Grid(100, drawn=False), None, "parchment"),
    FogMask({}, 4),
    (KEEPER,),
    theme="parchment",
    stage=StageView("The inn", (1,), None),
)
CELLAR = replace(INN, pieces=(), theme="modern", stage=StageView("The cellar", (), None))


def crowded(heroes):
    look = CharacterView("Wilhelmina the Bold", "party", health=0.5, badges=(Badge("Prone", "a"),))
    rows = tuple(TurnRow(look, each == 17, each == 18, ()) for each in range(30))
    party = (Hero(look, "10/20", ("luck 3",)),) * heroes
    return PlayersView(
        party=party, turns=TurnOrderView(2, 0, rows), exhibit=Exhibit(b"", words=LONG_NOTE)
    )


def array(image):
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(color):
        parts = (
            x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4
            for x in QColor(color).getRgbF()
        )
        return sum(
            weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), parts, strict=False)
        )

    dark, light = sorted(map(luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


@pytest.fixture
def screen():
    owner = QObject()
    art = MapArt(bytes, owner)
    screen = PlayersScreen(art, owner)
    screen.resize(QSize(640, 360), 0)
    screen.display(INN, PresentationSettings(1))
    screen.image()
    yield screen
    screen.fade.stop()
    art.close()


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_each_theme_has_its_fonts_and_can_be_read(theme):
    for face, font in (
        (theme.face, theme.font(20)),
        (theme.paper.face, theme.paper.font(20, True)),
    ):
        assert face is None or QFontInfo(font).family() == face.family
    assert (
        min(contrast(theme.plate, each) for each in (theme.text, theme.muted, theme.accent)) > 4.5
    )
    assert (
        min(contrast(theme.paper.color, each) for each in (theme.paper.ink, theme.paper.heading))
        > 4.5
    )


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("heroes", "size"), [(1, QSize(640, 480)), (8, QSize(960, 540))])
def test_a_handout_the_bar_and_the_strip_never_cover_each_other(side, heroes, size):
    layout = Layout()
    layout.arrange(crowded(heroes), PresentationSettings(sides={"party": side}), size)
    assert layout.places.keys() == {"party", "turns", "exhibit"}
    assert all(QRect(0, 0, *size.toTuple()).contains(each) for each in layout.places.values())
    assert not any(one.intersects(other) for one, other in combinations(layout.places.values(), 2))


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("size", [QSize(1366, 768), QSize(800, 600)])
def test_a_handout_makes_way_for_a_roll_and_keeps_its_pages(side, size):
    letter = Exhibit(b"", words=LONG_NOTE.replace("on.", "on, from one edge to the other edge."))
    reading = replace(crowded(4), exhibit=letter)
    settings = PresentationSettings(sides={"roll": side})
    layout = Layout()
    layout.arrange(reading, settings, size)
    alone = layout.places["exhibit"], layout.pages
    rolled = replace(reading, roll=PublicRoll(0, "Mara reads the runes", ()), ask="Bram, roll")
    changed = layout.arrange(rolled, settings, size)
    handout = layout.places["exhibit"]
    assert [name for name, each in layout.places.items() if each.intersects(handout)] == ["exhibit"]
    assert layout.pages == alone[1] and alone[0] in changed
    assert handout.width() > alone[0].width() / 2
    layout.arrange(reading, settings, size)
    assert (layout.places["exhibit"], layout.pages) == alone


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_long_note_is_paged_in_large_type_and_no_line_is_cut(theme):
    room = Room(QSize(960, 420), 12, theme)
    note = handouts._laid_out(LONG_NOTE, (), room)
    assert note.defaultFont().pixelSize() >= 1.5 * room.unit
    page = note.pageSize().height()
    pages = set()
    for number in range(note.blockCount()):
        block = note.findBlockByNumber(number).layout()
        line = block.lineAt(0).rect().translated(block.position())
        assert line.top() // page == (line.bottom() - 0.01) // page
        pages.add(line.top() // page)
    assert pages == set(range(handouts.page_count(Exhibit(b"", words=LONG_NOTE), room)))
    assert len(pages) > 2


def test_scenes_fade_through_nothing_but_their_two_pictures_and_then_rest(screen, qtbot):
    old = array(screen.image())
    screen.display(CELLAR, PresentationSettings(2))
    frames = []
    qtbot.waitUntil(lambda: frames.append(array(screen.image())) or not screen.busy)
    new = array(screen.image())
    for frame in frames:
        assert (np.minimum(old, new) - 2 <= frame).all() and (
            frame <= np.maximum(old, new) + 2
        ).all()
    assert any((frame != old).any() and (frame != new).any() for frame in frames)
    with qtbot.assertNotEmitted(screen.spoiled, wait=100):
        screen.display(CELLAR, PresentationSettings(2))


def test_a_blackout_cuts_a_fade_short_and_is_not_faded_from(screen):
    screen.display(CELLAR, PresentationSettings(2))
    screen.display(PlayersView(), PresentationSettings(2))
    assert not array(screen.image()).any()
    screen.display(INN, PresentationSettings(1))
    assert not screen.fade.running


def test_one_who_is_hidden_goes_at_once_even_in_a_fade(screen):
    speaking = replace(INN, stage=StageView("The inn", (1,), 1))
    screen.display(speaking, PresentationSettings(1))
    assert screen.fade.running
    screen.display(
        replace(INN, pieces=(), stage=StageView("The inn", (), None)), PresentationSettings(1)
    )
    assert not screen.fade.running


def test_reduced_motion_cuts(screen):
    screen.display(CELLAR, PresentationSettings(2, reduced_motion=True))
    assert not screen.fade.running


def test_a_card_leaves_out_a_line_that_only_repeats_its_verdict(qapp):
    def card(*lines):
        roll = PublicRoll(0, "Ghoul attacks Mara", lines, verdict="Miss", tone="miss")
        return draw_roll(roll, Room(QSize(1920, 1080), 22, THEMES["plain"]))

    assert card("Misses") == card("Miss") != card("Misses, and stumbles")
