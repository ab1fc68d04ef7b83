"""Screens on the network: what they are sent, and what a real browser makes of it."""

import base64
import json
import threading

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter, QRegion
from selenium.webdriver import ActionChains, Keys

from tests.device import LOOPBACK
from tests.ui.phones.browser import TELEVISION
from ui.features.phones import screen_tiles
from ui.features.phones.screen_feed import picture_size_for
from ui.features.phones.screen_tiles import TileEncoder, TileGrid
from ui.players.screen import PlayersScreen


def levels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    values = np.frombuffer(image.constBits(), np.uint8)
    return values.reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def is_alike(one, other):
    """Whether no square of 8 pixels differs by more than JPEG makes it. One letter would."""
    if one.size() != other.size():
        return False
    # In brightness, since Qt 6.8 saves colour at half the resolution.
    difference = np.abs((levels(one) - levels(other)) @ (0.114, 0.587, 0.299))
    rows, columns = (side // 8 for side in difference.shape)
    squares = difference[: rows * 8, : columns * 8].reshape(rows, 8, columns, 8)
    return squares.mean(axis=(1, 3)).max() < 8


def tiles_in(parts):
    return {name: tile for name, tile in parts.items() if name.startswith("screen ")}


def put_together(parts):
    grid = parts["screen"]
    image = QImage(grid["width"], grid["height"], QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        for name, tile in tiles_in(parts).items():
            x, y = (int(each) * grid["tile"] for each in name.split()[1:])
            assert image.rect().contains(x, y)
            painter.drawImage(x, y, QImage.fromData(base64.b64decode(tile)))
    return image


def canvas_of(browser):
    address = browser.run("return document.getElementById('screen-picture').toDataURL()")
    return QImage.fromData(base64.b64decode(address.split(",")[1]))


def catch_up(table, read):
    """Wait until a screen shows the players' picture, and return what it shows."""
    projector = table.gm.window.projector
    stream = table.wiring.screen_feed.stream
    table.wait_until(lambda: not (projector.picture.busy or stream.busy))
    table.wait_until(lambda: is_alike(read(), projector.picture.image()))
    return read()


def stripes(size):
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        for x in range(0, size.width() // 2, 40):
            painter.fillRect(x, 0, 20, size.height(), "orange")
    return image


def encode(encoder, image, region=None):
    return encoder.encode(encoder.grid.cut(image, region or QRegion(image.rect())), lambda: False)


def test_tiles_depend_on_the_pixels_alone(themed):
    image = stripes(QSize(1000, 300))
    grid = TileGrid(1000, 300)
    encoder = TileEncoder(grid)
    held = encode(encoder, image)
    assert held["screen 3 1"] is None
    assert encode(encoder, image) == {}

    image.setPixel(999, 299, 0xFFFFFFFF)
    changed = encode(encoder, image, QRegion(200, 200, 800, 100))
    assert list(changed) == ["screen 3 1"]
    assert held | changed == encode(TileEncoder(grid), image)


def test_the_picture_of_a_4k_window_is_halved(themed):
    image = stripes(QSize(3840, 2160))
    grid = TileGrid(3840, 2160)
    tiles = encode(TileEncoder(grid), image)
    parts = {name: base64.b64encode(tile) for name, tile in tiles.items() if tile}
    assert is_alike(put_together({"screen": grid.part, **parts}), image.scaled(1920, 1080))


@pytest.mark.parametrize(
    ("screen", "picture"),
    [
        ((1280, 720), (1280, 720)),
        ((3840, 2160), (1920, 1080)),
        ((2048, 1536), (1440, 1080)),
        ((1536, 2048), (1080, 1440)),
        ((16384, 1), (1920, 320)),
    ],
)
def test_the_picture_has_the_screens_shape_within_limits(screen, picture):
    assert picture_size_for(QSize(*screen)).toTuple() == picture


def test_screens_get_only_what_changes_and_nothing_after_a_blackout(gm, share, monkeypatch):
    table = share(gm)
    projector = gm.window.projector
    stream = table.wiring.screen_feed.stream
    phone = table.device("Mara")
    assert "problem" in phone.ask("Measure", width=800, height=600)
    screen = table.device()
    assert "problem" in screen.ask("Measure", width=0, height=600)
    gm.press("Shift+F5")
    screen.wait_for("screen")
    catch_up(table, lambda: put_together(screen.parts))
    screen.ask("Measure", width=1024, height=768)
    assert catch_up(table, lambda: put_together(screen.parts)).size() == QSize(1024, 768)

    count = len(screen.received)
    projector.picture.redraw()
    catch_up(table, lambda: put_together(screen.parts))
    projector.change(camera="held")
    gm.drag((2, 2), (2, 3))
    catch_up(table, lambda: put_together(screen.parts))
    updates = [json.loads(each).get("parts", {}) for each in screen.received[count:]]
    assert 0 < len({name for each in updates for name in each}) <= 4

    late = table.device()
    late.ask("Measure", width=800, height=600)
    catch_up(table, lambda: put_together(late.parts))
    table.wait_until(lambda: late.parts == screen.parts)
    assert not tiles_in(phone.parts)

    is_encoding, may_go_on = threading.Event(), threading.Event()
    jpeg = screen_tiles._jpeg
    with monkeypatch.context() as patch:
        patch.setattr(
            screen_tiles,
            "_jpeg",
            lambda *given: (is_encoding.set(), may_go_on.wait(30), jpeg(*given))[2],
        )
        projector.aim("map")
        table.wait_until(is_encoding.is_set)
        gm.press("B")
        table.wait_until(lambda: not tiles_in(screen.parts))
        count = len(screen.received)
        may_go_on.set()
        table.wait_until(lambda: not stream.busy)
    screen.ask("Measure", width=1024, height=768)  # its reply follows all that was published
    assert not any("screen " in each for each in screen.received[count:])

    gm.press("B")
    table.wait_until(lambda: bool(tiles_in(screen.parts)))
    screen.hang_up()
    late.hang_up()
    table.wait_until(lambda: len(table.sharing.present) == 1)
    gm.command("Live preview")
    painted = []
    with monkeypatch.context() as patch:
        patch.setattr(PlayersScreen, "image", painted.append)
        gm.drag((2, 3), (2, 2))
        gm.press("B")
        gm.qtbot.wait(50)
    assert painted == []
    screen.connect().wait_for("screen")
    assert not tiles_in(screen.parts)


def test_a_television_follows_the_table(gm, share, new_browser):
    table = share(gm)
    projector = gm.window.projector
    television = new_browser(TELEVISION)
    television.open(table.port)
    television.wait_for_text("table’s screen")
    ActionChains(television.driver).send_keys(Keys.DOWN, Keys.UP, Keys.DOWN, Keys.ENTER).perform()
    table.wait_until(lambda: any(each.as_screen for each in table.sharing.askers.values()))
    device_id = table.admit()

    def shown():
        return canvas_of(television)

    television.wait_for_text("full screen", "#screen-hint.shown")
    edge = "return document.getElementById(arguments[0]).getBoundingClientRect()[arguments[1]]"
    hint_top = television.run(edge, "screen-hint", "top")
    assert 0 < television.run(edge, "screen-picture", "bottom") <= hint_top + 1
    assert not levels(shown()).any()
    gm.press("Shift+F5")
    table.wait_until(lambda: projector.picture.size.toTuple() == TELEVISION)
    before = catch_up(table, shown)
    assert levels(before).any()

    gm.press("F")
    gm.drag((2, 2), (4, 5))
    assert catch_up(table, shown) == before
    gm.press("F")
    assert not is_alike(catch_up(table, shown), before)
    gm.press("B")
    table.wait_until(lambda: not levels(shown()).any())
    gm.press("B", "F5")
    gm.come_back()
    assert catch_up(table, shown).size().toTuple() == TELEVISION

    ActionChains(television.driver).send_keys(Keys.ENTER).perform()
    table.wait_until(lambda: television.run("return document.fullscreenElement !== null"))
    assert television.text("#screen-hint.shown") == ""

    table.sharing.stop()
    television.wait_for_text("No connection", "#screen-words")
    assert not levels(shown()).any()
    table.sharing.start(LOOPBACK, table.port)
    table.wait_until(lambda: table.sharing.port is not None)
    television.run("link.connect()")
    table.wait_until(lambda: device_id in table.sharing.present)
    assert levels(catch_up(table, shown)).any()

    table.sharing.turn_away(device_id)
    television.wait_for_text("removed")
    assert not levels(shown()).any()

    television.leave()
    television.driver.get(f"http://{LOOPBACK}:{table.port}/#stream")
    table.admit()  # it has asked by itself
    table.wait_until(lambda: levels(shown()).any())
    assert television.text("#screen-hint.shown") == ""
